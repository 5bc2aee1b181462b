#include "strategy.hpp"

#include <algorithm>
#include <cmath>

#include "guess.hpp"
#include "lookahead.hpp"
#include "readings.hpp"
#include "scale.hpp"

namespace howbig::planner {
namespace {

// How many probes in a row may land on one side of the bound, gaining little, before the trend is
// overruled; and how many overruns in all, before every other probe is a bisection.
constexpr int kPatience = 5;
constexpr int kPatienceIfCheap = 30;
constexpr double kCheapShare = 0.3;
constexpr int kMostOverruns = 6;

Size midpoint(Size low, Size high) { return low + (high - low) / 2; }

Move bisect(Size low, std::optional<Size> ceiling) {
  if (ceiling) return {midpoint(low, *ceiling), "bisecting"};
  return {times(low, 2), "doubling"};
}

// The latest trials that had the same outcome as the last and, if passes, about its cost.
int streak(const Problem& problem, const std::vector<Trial>& trials) {
  const Trial& last = trials.back();
  const auto differs = [&](const Trial& trial) {
    return trial.fit != last.fit ||
           (trial.fit == Fit::fits &&
            share_of_budget(problem, trial) < 0.7 * share_of_budget(problem, last));
  };
  return static_cast<int>(std::find_if(trials.rbegin(), trials.rend(), differs) - trials.rbegin());
}

// A trend that keeps missing on one side would creep. From then on each stride is at least double
// the one before, up to what bisection would take, which bounds the length of any search.
Move overrule_creeping(const Problem& problem, const std::vector<Trial>& trials, Size low,
                       std::optional<Size> ceiling, Move planned) {
  const bool cheap =
      trials.back().fit == Fit::fits && share_of_budget(problem, trials.back()) < kCheapShare;
  if (streak(problem, trials) <= (cheap ? kPatienceIfCheap : kPatience)) return planned;
  const Size last = trials.back().n;
  const Size stride = times(std::abs(last - trials[trials.size() - 2].n), 2);
  const Size fallback = bisect(low, ceiling).n;
  if (last == low) {
    const Size least = low + std::min(stride, fallback - low);
    if (planned.n < least) return {least, "lengthening the stride"};
  } else if (last == ceiling) {
    const Size most = last - std::min(stride, last - fallback);
    if (planned.n > most) return {most, "lengthening the stride"};
  }
  return planned;
}

// Where nothing grows, the bound may be a cap that no cost announces, and only the number of probes
// matters. Strides then lengthen with the size, to be half of the longest at this one.
constexpr double kFlatSize = 42;
constexpr double kFlatRise = 1.25;

bool is_flat(const Problem& problem, const Evidence& evidence) {
  return std::all_of(problem.budget.begin(), problem.budget.end(), [&](const auto& limit) {
    const Readings readings = read(evidence, limit.first);
    return readings.rising.empty() || readings.rising.back().value < kFlatRise * readings.floor;
  });
}

Move follow_trend(const Problem& problem, const std::vector<Trial>& trials,
                  const Evidence& evidence, std::optional<Size> ceiling) {
  const Size low = *evidence.largest;
  const auto overruns = std::count_if(trials.begin(), trials.end(),
                                      [](const Trial& trial) { return trial.fit != Fit::fits; });
  // Positions are doubles, which cannot tell such close sizes apart.
  const bool too_fine = ceiling && *ceiling - low < low / 1'000'000'000;
  if (too_fine || (ceiling && overruns / problem.runs > kMostOverruns && trials.size() % 2 == 0)) {
    return bisect(low, ceiling);
  }
  // A crash or a program's own cap has no trend that leads up to it.
  if (ceiling && (ceiling != evidence.over ||
                  !problem.budget.contains(evidence.at(*ceiling).overrun->limited_by))) {
    return {size_at((position(low) + position(*ceiling)) / 2), "bisecting"};
  }
  Move planned{cheapest_next(problem, evidence, ceiling), "following the trend"};
  if (!ceiling && is_flat(problem, evidence)) {
    const auto n = static_cast<double>(low);
    planned.n = std::max(planned.n, times(low, 1 + (kLongestJump - 1) * n / (n + kFlatSize)));
  }
  const Move move = overrule_creeping(problem, trials, low, ceiling, planned);
  // A size that wraps round in 32 bits is 0 here, so its collapse cannot be mistaken for growth.
  constexpr Size kWrap = Size{1} << 32;
  const Size wrap = problem.sizes.round_up(kWrap);
  return low < wrap && move.n > times(wrap, 1.05) ? Move{wrap, move.reason} : move;
}

}  // namespace

Move narrow(const Problem& problem, const std::vector<Trial>& trials, const Evidence& evidence,
            std::optional<Size> ceiling) {
  const Size low = *evidence.largest;
  Move move{reach(problem, low), "stepping"};
  if (problem.strategy == Strategy::bisect) {
    move = bisect(low, ceiling);
  } else if (problem.strategy == Strategy::automatic) {
    if (const auto near = follow_guess(problem, evidence, ceiling)) return *near;
    move = follow_trend(problem, trials, evidence, ceiling);
  }
  const Sizes& sizes = problem.sizes;
  move.n = sizes.round_down(std::min(move.n, ceiling ? *ceiling - 1 : kLargestSize));
  move.n = std::max(move.n, sizes.after(low));
  return move;
}

}  // namespace howbig::planner
