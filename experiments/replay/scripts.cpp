// What people use instead. All stop at the same tolerance as howbig, and believe every run.
#include <algorithm>
#include <cmath>

#include "play.hpp"
#include "scale.hpp"

namespace howbig::replay {
namespace {

using namespace planner;

// Runs the size that `aim` gives for the largest pass, kept inside the bracket.
Decision script(const Problem& problem, const Trials& trials,
                const std::function<Size(Size low, std::optional<Size> high)>& aim) {
  if (trials.empty()) return {.next = problem.sizes.first()};
  Decision decision;
  for (const Trial& trial : trials) {
    (trial.fit == Fit::fits ? decision.largest : decision.over) = trial.n;
  }
  if (!decision.largest) return {.status = Status::none};
  const Size least = reach(problem, *decision.largest);
  if (decision.over && *decision.over <= least) {
    decision.status = Status::found;
  } else {
    decision.next = std::max(aim(*decision.largest, decision.over), *decision.largest + 1);
  }
  return decision;
}

Size halfway(Size low, std::optional<Size> high) {
  return high ? low + (*high - low) / 2 : 2 * low;
}

// Where the line through two passes first meets a limit, as a position.
double line_meets_budget(const Problem& problem, const Trial& lower, const Trial& upper) {
  double x = HUGE_VAL;
  for (const auto& [name, limit] : problem.budget) {
    const double used = upper.used.at(name);
    const double slope =
        std::log(used / lower.used.at(name)) / (position(upper.n) - position(lower.n));
    if (slope > 0) x = std::min(x, position(upper.n) + std::log(limit / used) / slope);
  }
  return x;
}

}  // namespace

Decision bisection(const Problem& problem, const Trials& trials) {
  return script(problem, trials, halfway);
}

Decision secant(const Problem& problem, const Trials& trials) {
  return script(problem, trials, [&](Size low, std::optional<Size> high) {
    Trials passes = trials;
    std::erase_if(passes, [](const Trial& trial) { return trial.fit != Fit::fits; });
    if (passes.size() < 2) return halfway(low, high);
    const Size aim = size_at(line_meets_budget(problem, passes.rbegin()[1], passes.back()));
    const Size n = std::max(std::min(aim, 2 * low), reach(problem, low));
    return high && n >= *high ? halfway(low, high) : n;
  });
}

Searcher told(Size bound) {
  return [bound](const Problem& problem, const Trials& trials) -> Decision {
    if (trials.empty()) return {.next = bound};
    const Trial& last = trials.back();
    if (last.fit != trials.front().fit) return {.status = Status::unfinished};
    return {.next = last.fit == Fit::fits ? reach(problem, last.n) : reach_back(problem, last.n)};
  };
}

}  // namespace howbig::replay
