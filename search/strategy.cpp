#include "strategy.hpp"

#include <algorithm>
#include <cmath>

#include "lookahead.hpp"
#include "scale.hpp"

namespace howbig::planner {
namespace {

// How many probes in a row may land on one side of the bound, gaining little, before the trend is
// overruled; and how many overruns in all, before every other probe is a bisection.
constexpr double kPatience = 3;
constexpr double kPatienceOver = 3;
constexpr double kStride = 2;
constexpr double kMostOverruns = 6;

double share_of_budget(const Problem& problem, const Trial& trial) {
  double most = 0;
  for (const auto& [resource, limit] : problem.budget) {
    most = std::max(most, amount(trial.used, resource).value_or(0) / limit);
  }
  return most;
}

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
  if (streak(problem, trials) <= (trials.back().fit == Fit::fits ? kPatience : kPatienceOver))
    return planned;
  const Size last = trials.back().n;
  const Size stride = times(std::abs(last - trials[trials.size() - 2].n), kStride);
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

// A guess that passed alone says nothing of the slope, which a far smaller size gives cheaply.
std::optional<Move> slope_for_guess(const Problem& problem, const Evidence& evidence) {
  constexpr Size kWorthIt = 64;
  constexpr double kNearlyThere = 0.9;
  const Size low = *evidence.largest;
  if (low != problem.start || evidence.by_size.begin()->first != low || low < kWorthIt) return {};
  if (evidence.by_size.size() == 1 &&
      share_of_budget(problem, *evidence.at(low).pass) > kNearlyThere) {
    return {};
  }
  const Size smaller = problem.sizes.round_down(low / 6);
  if (smaller > low / 2) return {};
  return Move{smaller, "measuring the slope"};
}

Move follow_trend(const Problem& problem, const std::vector<Trial>& trials,
                  const Evidence& evidence, std::optional<Size> ceiling) {
  const Size low = *evidence.largest;
  const auto overruns = std::count_if(trials.begin(), trials.end(),
                                      [](const Trial& trial) { return trial.fit != Fit::fits; });
  // Positions are doubles, which cannot tell such close sizes apart.
  const bool too_fine = ceiling && *ceiling - low < low / 1'000'000'000;
  if (too_fine || (ceiling && static_cast<double>(overruns) > kMostOverruns * problem.runs &&
                   trials.size() % 2 == 0)) {
    return bisect(low, ceiling);
  }
  const Move planned{cheapest_next(problem, evidence, ceiling), "following the trend"};
  return overrule_creeping(problem, trials, low, ceiling, planned);
}

}  // namespace

Move narrow(const Problem& problem, const std::vector<Trial>& trials, const Evidence& evidence,
            std::optional<Size> ceiling) {
  const Size low = *evidence.largest;
  Move move{reach(problem, low), "stepping"};
  if (problem.strategy == Strategy::bisect) {
    move = bisect(low, ceiling);
  } else if (problem.strategy == Strategy::automatic) {
    if (const auto smaller = slope_for_guess(problem, evidence)) return *smaller;
    move = follow_trend(problem, trials, evidence, ceiling);
  }
  const Sizes& sizes = problem.sizes;
  move.n = sizes.round_down(std::min(move.n, ceiling ? *ceiling - 1 : kLargestSize));
  move.n = std::max(move.n, sizes.after(low));
  return move;
}

}  // namespace howbig::planner
