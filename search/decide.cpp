// The rules of a search: when it is over, and how failures are gone round.
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "doubt.hpp"
#include "scale.hpp"
#include "shape.hpp"
#include "trend.hpp"

namespace howbig {
namespace planner {
namespace {

constexpr std::size_t kMostDetours = 8;

void validate(const Problem& problem) {
  if (!(problem.tolerance >= 0 && problem.tolerance <= 1)) {
    throw std::invalid_argument("the tolerance must be between 0 and 1");
  }
  if (problem.runs < 1 || problem.runs % 2 == 0) throw std::invalid_argument("runs must be odd");
  for (const auto& [resource, limit] : problem.budget) {
    if (!(limit > 0 && std::isfinite(limit))) {
      throw std::invalid_argument("the limit on " + resource + " must be above 0");
    }
  }
}

class Rules {
 public:
  /// An overrun at `expected` is no surprise, and is not run again.
  Rules(const Problem& problem, const std::vector<Trial>& trials, std::optional<Size> expected = {})
      : problem_(problem),
        trials_(trials),
        evidence_(weigh(problem, trials)),
        expected_(expected) {}

  Decision decide() const {
    Decision decision = evidence_.largest ? above_a_pass() : without_a_pass();
    decision.largest = evidence_.largest;
    decision.over = evidence_.over;
    if (evidence_.over && decision.status != Status::failed) {
      decision.limited_by = evidence_.at(*evidence_.over).overrun->limited_by;
    }
    decision.warnings = caveats(problem_, evidence_);
    if (decision.next) decision.predicted = predict(*decision.next);
    return decision;
  }

 private:
  static Decision run(Size n, std::string reason) {
    return {.next = n, .reason = std::move(reason)};
  }

  Decision conclude(Decision verdict) const {
    auto again = doubt(problem_, evidence_, verdict.status, expected_);
    return again ? run(again->n, std::move(again->reason)) : verdict;
  }

  Decision broken() const {
    return conclude({.status = Status::failed, .failed_at = evidence_.failures.front()});
  }

  Decision without_a_pass() const {
    const Sizes& sizes = problem_.sizes;
    if (evidence_.by_size.empty() && problem_.start) return run(*problem_.start, "the guess");
    // After a guess that did not fit, any size near it may cost another overrun. The smallest is
    // cheap, and the climb from there soon shows how wrong the guess was.
    if (!evidence_.tried(sizes.first())) return run(sizes.first(), "the smallest size");
    if (evidence_.failures.empty()) return conclude({.status = Status::none});
    if (evidence_.failures.size() > kMostDetours) return broken();

    // The smallest sizes may be invalid: leave them by doubling, or by halves below an overrun.
    Size failed = sizes.first();
    for (const Size n : evidence_.failures) {
      if (n > sizes.round_up(std::max(times(failed, 2), sizes.after(failed)))) break;
      failed = n;
    }
    Size n = times(failed, 2);
    if (evidence_.over) n = std::min(n, failed + (*evidence_.over - failed) / 2);
    n = std::max(sizes.round_down(n), sizes.after(failed));
    return evidence_.tried(n) ? broken() : run(n, "going round a failure");
  }

  Decision above_a_pass() const {
    const Size low = *evidence_.largest;
    if (low == problem_.sizes.last()) {
      if (problem_.sizes.capped()) return conclude({.status = Status::max});
      return {.status = Status::unfinished,
              .reason = "every size fits, up to the largest there is: does the target use it?"};
    }
    if (evidence_.over && *evidence_.over <= reach(problem_, low)) {
      return conclude({.status = Status::found});
    }
    if (!evidence_.failures.empty()) return below_a_failure();
    return narrow_below(evidence_.over);
  }

  // One failure may be peculiar to its size, so the next size is tried. Two in a row are taken for
  // an edge, which is then found like a bound; a third confirms it before the search ends.
  Decision below_a_failure() const {
    const std::vector<Size>& failures = evidence_.failures;
    const bool at_edge = failures.front() <= reach(problem_, *evidence_.largest);
    const bool may_detour =
        static_cast<std::size_t>(evidence_.detours) + failures.size() <= kMostDetours;
    if (may_detour && failures.size() < (at_edge ? 3U : 2U)) {
      const Size beyond = problem_.sizes.after(failures.back());
      if (!evidence_.tried(beyond)) return run(beyond, "going round a failure");
    }
    if (!at_edge) return narrow_below(failures.front());
    return broken();
  }

  Decision narrow_below(std::optional<Size> ceiling) const {
    Move move = narrow(problem_, trials_, evidence_, ceiling);
    return run(move.n, std::move(move.reason));
  }

  Amounts predict(Size n) const {
    Amounts resources = problem_.budget;
    resources.emplace("time", 0);
    Amounts predicted;
    for (const auto& [resource, limit] : resources) {
      const Trend trend(evidence_, resource);
      if (trend.rising_count() > 0) predicted[resource] = trend.predict(position(n));
    }
    return predicted;
  }

  const Problem& problem_;
  const std::vector<Trial>& trials_;
  Evidence evidence_;
  std::optional<Size> expected_;
};

// Hints were measured against another budget, perhaps: judge them again by this one.
std::vector<Trial> rejudged(const Problem& problem) {
  std::vector<Trial> kept;
  for (Trial hint : problem.hints) {
    bool within_reach = hint.fit == Fit::fits || !problem.budget.contains(hint.limited_by);
    for (const auto& [resource, limit] : problem.budget) {
      const double used = amount(hint.used, resource).value_or(0);
      if (hint.fit == Fit::over && resource == hint.limited_by && used >= 0.99 * limit) {
        within_reach = true;
      } else if (hint.fit == Fit::fits && used > limit) {
        hint = {hint.n, Fit::over, hint.used, resource, true};
      }
    }
    if (within_reach && hint.fit != Fit::failed) kept.push_back(std::move(hint));
  }
  return kept;
}

bool ran_alike(const Problem& problem, const Trial& now, const Trial& then) {
  constexpr double kAlike = 0.15;
  return now.n == then.n && now.fit == then.fit &&
         std::abs(share_of_budget(problem, now) - share_of_budget(problem, then)) <= kAlike;
}

// A search that has hints starts where one that believed them would stand: at their bound, or at
// its next size. If that bound runs as it did, the other end of their proof is run next.
Decision follow_hints(Problem problem, const std::vector<Trial>& trials) {
  const Problem plain{problem.budget, problem.sizes, problem.tolerance};
  const std::vector<Trial> hints = rejudged(problem);
  const Decision believed = Rules(plain, hints).decide();
  if (!believed.largest) return Rules(problem, trials).decide();

  const Size above = reach(problem, *believed.largest);
  const bool proven = believed.over && *believed.over <= above;
  problem.start = proven ? believed.largest : believed.next.value_or(*believed.largest);
  if (!proven || trials.empty() ||
      !ran_alike(problem, trials.front(), *weigh(plain, hints).at(*believed.largest).pass)) {
    return Rules(problem, trials).decide();
  }
  Decision decision = Rules(problem, trials, above).decide();
  if (trials.size() == 1 && decision.next) {
    decision.next = above;
    decision.reason = "the other end of the earlier proof";
  }
  return decision;
}

}  // namespace
}  // namespace planner

Decision decide(const Problem& problem, const std::vector<Trial>& trials) {
  planner::validate(problem);
  if (!problem.start && !problem.hints.empty()) return planner::follow_hints(problem, trials);
  Problem guided = problem;
  if (guided.start) guided.start = problem.sizes.round_down(*guided.start);
  return planner::Rules(guided, trials).decide();
}

}  // namespace howbig
