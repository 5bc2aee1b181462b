#include "plan/strategy.hpp"

#include <algorithm>
#include <cmath>

#include "plan/guess.hpp"
#include "plan/lookahead.hpp"
#include "scale.hpp"

namespace howbig::planner {
namespace {

Move bisect(Size low, std::optional<Size> ceiling) {
  if (ceiling) return {low + (*ceiling - low) / 2, Reason::bisecting};
  return {times(low, 2), Reason::doubling};
}

bool is_bisections_turn(const Knowledge& known) {
  const auto& history = known.evidence.history;
  const auto misses =
      std::ranges::count_if(history, [](const Trial* trial) { return trial->fit != Fit::fits; });
  return static_cast<double>(misses) > known.tuning.fallback.most_overruns &&
         history.size() % 2 == 0;
}

// Whether the target crashed there, or met a cap of its own.
bool is_cap(const Knowledge& known, Size ceiling) {
  return ceiling != known.evidence.over ||
         !known.problem.budget.contains(known.evidence.at(ceiling).overrun->limited_by);
}

bool is_flat(const Knowledge& known) {
  return std::ranges::all_of(known.problem.budget, [&](const auto& limit) {
    const Readings readings = known.readings(limit.first);
    return readings.rising.empty() ||
           readings.rising.back().value < known.tuning.fallback.flat_rise * readings.floor;
  });
}

Size flat_stride(const Tuning& tuning, Size low) {
  const auto n = static_cast<double>(low);
  return times(low, 1 + (tuning.longest_jump - 1) * n / (n + tuning.fallback.flat_size));
}

// Whether too many of the latest probes had one outcome and, if passes, about one cost.
bool is_creeping(const Knowledge& known) {
  const Tuning::Fallbacks& tuning = known.tuning.fallback;
  const auto& history = known.evidence.history;
  const Fit fit = history.back()->fit;
  const double share = share_of_budget(known.problem, *history.back());
  const auto differs = [&](const Trial* trial) {
    return trial->fit != fit || (fit == Fit::fits && share_of_budget(known.problem, *trial) <
                                                         tuning.little_gain * share);
  };
  const auto streak = std::find_if(history.rbegin(), history.rend(), differs) - history.rbegin();
  const bool cheap = fit == Fit::fits && share < tuning.cheap_share;
  return streak > 1 &&
         static_cast<double>(streak) > (cheap ? tuning.patience_if_cheap : tuning.patience);
}

Move lengthened(const Evidence& evidence, std::optional<Size> ceiling, Move planned) {
  const Size low = *evidence.largest;
  const Size last = evidence.history.back()->n;
  const Size stride = times(std::abs(last - evidence.history.rbegin()[1]->n), 2);
  const Size fallback = bisect(low, ceiling).n;
  if (last == low) {
    const Size least = low + std::min(stride, fallback - low);
    if (planned.n < least) return {least, Reason::lengthening};
  } else if (last == ceiling) {
    const Size most = last - std::min(stride, last - fallback);
    if (planned.n > most) return {most, Reason::lengthening};
  }
  return planned;
}

Move follow_trend(const Knowledge& known, std::optional<Size> ceiling) {
  const Tuning& tuning = known.tuning;
  const Size low = *known.evidence.largest;
  if (ceiling) {
    const bool fine = *ceiling - low < low / tuning.work.finest;
    if (tuning.uses(Rule::bisect_fine) && fine) return bisect(low, ceiling);
    if (tuning.uses(Rule::bisect_in_turn) && is_bisections_turn(known)) return bisect(low, ceiling);
    if (tuning.uses(Rule::bisect_cap) && is_cap(known, *ceiling)) {
      return {size_at((position(low) + position(*ceiling)) / 2), Reason::bisecting};
    }
  }
  Move move{cheapest_next(known, ceiling), Reason::trend};
  if (tuning.uses(Rule::flat_stride) && !ceiling && is_flat(known)) {
    move.n = std::max(move.n, flat_stride(tuning, low));
  }
  if (tuning.uses(Rule::lengthen_stride) && is_creeping(known)) {
    move = lengthened(known.evidence, ceiling, move);
  }
  const Size wrap = known.problem.sizes.round_up(tuning.shape.wrap);
  if (tuning.uses(Rule::stop_at_wrap) && low < wrap &&
      move.n > times(wrap, tuning.shape.past_wrap)) {
    move.n = wrap;
  }
  return move;
}

}  // namespace

Move narrow(const Knowledge& known, std::optional<Size> ceiling) {
  const Problem& problem = known.problem;
  const Size low = *known.evidence.largest;
  Move move{reach(problem, low), Reason::stepping};
  if (problem.strategy == Strategy::bisect) {
    move = bisect(low, ceiling);
  } else if (problem.strategy == Strategy::automatic) {
    if (const auto near = follow_guess(known, ceiling)) return *near;
    move = follow_trend(known, ceiling);
  }
  move.n = problem.sizes.round_down(std::min(move.n, ceiling ? *ceiling - 1 : kLargestSize));
  move.n = std::max(move.n, problem.sizes.after(low));
  return move;
}

}  // namespace howbig::planner
