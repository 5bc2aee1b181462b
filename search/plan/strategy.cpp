#include "plan/strategy.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

#include "belief/stairs.hpp"
#include "plan/jumps.hpp"
#include "plan/lookahead.hpp"
#include "plan/retrace.hpp"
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
  return misses > known.tuning.fallback.patience && history.size() % 2 == 0;
}

// How many of the latest probes were dear, and had one outcome.
std::ptrdiff_t streak(const Knowledge& known) {
  const auto& history = known.evidence.history;
  const auto differs = [&](const Trial* trial) {
    return trial->fit != history.back()->fit ||
           (trial->fit == Fit::fits &&
            share_of_budget(known.problem, *trial) < known.tuning.fallback.dear);
  };
  return std::ranges::find_if(std::views::reverse(history), differs) - history.rbegin();
}

// A trend that remembers a steeper past keeps falling short. After two dear passes, a probe goes at
// least half as far as the latest rise alone would lead.
Move hastened(const Knowledge& known, const std::string& resource, std::optional<Size> ceiling,
              Move planned) {
  const auto& rising = known.trend(resource).readings().rising;
  const auto before =
      std::ranges::find_if(std::views::reverse(rising), [&](const Reading& reading) {
        return reading.value < known.tuning.accidents.least_share * rising.back().value;
      });
  const auto passes = known.evidence.history.back()->fit == Fit::fits ? streak(known) : 0;
  if (passes < 2 || before == rising.rend()) return planned;
  const auto [x, used] = rising.back();
  const double degree = std::log(used / before->value) / (x - before->x);
  const double way = std::log(known.problem.budget.at(resource) / used) / degree;
  const Size n = size_at(x + std::min(way / 2, std::numbers::ln2));
  return n > planned.n && (!ceiling || n < *ceiling) ? Move{n, Reason::lengthening} : planned;
}

Move lengthened(const Evidence& evidence, std::optional<Size> ceiling, Move planned) {
  const Size low = *evidence.largest;
  const Size last = evidence.history.back()->n;
  const Size stride = times(std::abs(last - evidence.history.rbegin()[1]->n), 3);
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

// Two overruns in a row, far above the last pass: this curve gets no benefit of the doubt.
bool was_misled(const Knowledge& known) {
  const Evidence& evidence = known.evidence;
  const auto overran = [&](int back) { return evidence.history.rbegin()[back]->fit == Fit::over; };
  return known.tuning.uses(Rule::no_creeping) &&
         evidence.over > times(*evidence.largest, known.tuning.fallback.far_above) && overran(0) &&
         overran(1);
}

// The two largest passes are neighbours, so a try at closing the proof has just failed.
bool is_on_a_tread(const Knowledge& known) {
  const auto& tried = known.evidence.by_size;
  const auto top = tried.find(*known.evidence.largest);
  return top != tried.begin() && reach(known.problem, std::prev(top)->first) >= top->first;
}

// In a fine bracket at a limit on time, the very next size is as likely to overrun as any.
bool is_within_noise(const Knowledge& known) {
  const Evidence& evidence = known.evidence;
  return evidence.over && is_duration(evidence.at(*evidence.over).overrun->limited_by) &&
         share_of_budget(known.problem, *evidence.at(*evidence.largest).pass) >
             known.tuning.accidents.least_share;
}

// Just below the step that the miniature foresees, and then just above it.
std::optional<Move> follow_stairs(const Knowledge& known, const std::string& resource) {
  if (is_on_a_tread(known)) return {};
  const Stairs stairs = find_step(known, resource);
  if (const auto* rehearsal = std::get_if<Rehearsal>(&stairs)) {
    return Move{rehearsal->n, Reason::rehearsal};
  }
  const auto* step = std::get_if<Step>(&stairs);
  if (step == nullptr) return {};
  const Problem& problem = known.problem;
  const Size low = *known.evidence.largest;
  // The step is known to half the tolerance, which leaves a quarter to spare on each side.
  const Size n = reach(problem, low) >= step->above
                     ? reach(problem, low)
                     : reach_back(problem, times(step->above, 1 + problem.tolerance / 4));
  const bool refuted = low >= step->above || n >= known.evidence.over.value_or(kLargestSize);
  if (refuted || n <= low) return {};
  const Size most = times(low, known.tuning.longest_jump);
  if (reach(problem, n) > most || n >= step->above) return Move{std::min(n, most), Reason::step};
  return Move{n, Reason::step, reach(problem, n)};
}

Move follow_trend(const Knowledge& known, std::optional<Size> ceiling) {
  const Tuning& tuning = known.tuning;
  const Size low = *known.evidence.largest;
  const bool no_creeping = tuning.uses(Rule::no_creeping);
  if (const auto move = retrace(known)) return *move;
  if (ceiling) {
    const bool fine = *ceiling <= times(low, 1 + 2 * tuning.work.finest_tolerance);
    if (fine && is_within_noise(known) && !is_on_a_tread(known)) {
      return {reach(known.problem, low), Reason::stepping};
    }
    if (fine || (no_creeping && is_bisections_turn(known))) return bisect(low, ceiling);
    if (is_cap(known, *ceiling)) {
      return {size_at((position(low) + position(*ceiling)) / 2), Reason::bisecting};
    }
  }
  Belief belief(known, was_misled(known) ? 1 : tuning.lookahead.trust);
  if (belief.empty()) return bisect(low, ceiling);
  if (const auto move = follow_stairs(known, belief.limited_by())) return *move;

  Move move{cheapest_next(known, belief), Reason::trend};
  // A guess that is a little high explains such overruns.
  if (was_misled(known) && !known.problem.start) {
    const Size most =
        size_at(std::lerp(position(*known.evidence.over), position(low), tuning.fallback.retreat));
    if (move.n > most) move = {most, Reason::lengthening};
  }
  if (no_creeping) move = hastened(known, belief.limited_by(), ceiling, move);
  if (no_creeping && streak(known) > tuning.fallback.patience) {
    move = lengthened(known.evidence, ceiling, move);
  }
  move.n = short_of_wrap(known, belief.limited_by(), move.n);
  return move;
}

}  // namespace

bool is_cap(const Knowledge& known, Size ceiling) {
  return ceiling != known.evidence.over ||
         !known.problem.budget.contains(known.evidence.at(ceiling).overrun->limited_by);
}

Move narrow(const Knowledge& known, std::optional<Size> ceiling) {
  const Problem& problem = known.problem;
  const Size low = *known.evidence.largest;
  Move move{reach(problem, low), Reason::stepping};
  if (problem.strategy == Strategy::bisect) {
    move = bisect(low, ceiling);
  } else if (problem.strategy == Strategy::automatic) {
    move = follow_trend(known, ceiling);
    if (move.reason == Reason::rehearsal) return move;
  }
  move.n = problem.sizes.round_down(std::min(move.n, ceiling ? *ceiling - 1 : kLargestSize));
  move.n = std::max(move.n, problem.sizes.after(low));
  return move;
}

}  // namespace howbig::planner
