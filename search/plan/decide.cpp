// The course of a search: how it starts, how failures are gone round, and when it is over.
#include "plan/decide.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "plan/repeat.hpp"
#include "plan/strategy.hpp"
#include "proof/shape.hpp"
#include "scale.hpp"

namespace howbig {
namespace planner {
namespace {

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

class Course {
 public:
  /// An overrun at `expected` is no surprise, and is not run again.
  explicit Course(const Knowledge& known, std::optional<Size> expected = {})
      : known_(known), problem_(known.problem), evidence_(known.evidence), expected_(expected) {}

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
  static Decision run(Move move) {
    Decision decision;
    propose(decision, move);
    return decision;
  }

  Decision conclude(const Decision& verdict) const {
    const auto again = repeat_before(known_, verdict.status, expected_);
    return again ? run(*again) : verdict;
  }

  bool may_detour() const {
    return known_.tuning.uses(Rule::detour) && evidence_.detours + std::ssize(evidence_.failures) <=
                                                   known_.tuning.failures.most_detours;
  }

  Decision broken() const {
    return conclude({.status = Status::failed, .failed_at = evidence_.failures.front()});
  }

  Decision without_a_pass() const {
    const Sizes& sizes = problem_.sizes;
    if (evidence_.by_size.empty() && problem_.start) return run({*problem_.start, Reason::guess});
    // After a guess that did not fit, any size near it may cost another overrun. The smallest is
    // cheap, and the climb from there soon shows how wrong the guess was.
    if (!evidence_.tried(sizes.first())) return run({sizes.first(), Reason::smallest});
    if (evidence_.failures.empty()) return conclude({.status = Status::none});
    if (!may_detour()) return broken();

    // The smallest sizes may be invalid: leave them by doubling, or by halves below an overrun.
    Size failed = sizes.first();
    for (const Size n : evidence_.failures) {
      if (n > sizes.round_up(std::max(times(failed, 2), sizes.after(failed)))) break;
      failed = n;
    }
    Size n = times(failed, 2);
    if (evidence_.over) n = std::min(n, failed + (*evidence_.over - failed) / 2);
    n = std::max(sizes.round_down(n), sizes.after(failed));
    return evidence_.tried(n) ? broken() : run({n, Reason::detour});
  }

  Decision above_a_pass() const {
    const Size low = *evidence_.largest;
    if (low == problem_.sizes.last()) {
      if (problem_.sizes.capped()) return conclude({.status = Status::max});
      Decision decision;
      give_up(decision, Reason::all_fit);
      return decision;
    }
    if (evidence_.over && *evidence_.over <= reach(problem_, low)) {
      return conclude({.status = Status::found});
    }
    if (!evidence_.failures.empty()) return below_a_failure();
    return run(narrow(known_, evidence_.over));
  }

  // One failure may be peculiar to its size, so the next size is tried. Two in a row are taken for
  // an edge, which is then found like a bound; a third confirms it before the search ends.
  Decision below_a_failure() const {
    const std::vector<Size>& failures = evidence_.failures;
    const bool at_edge = failures.front() <= reach(problem_, *evidence_.largest);
    const Tuning::Failures& needed = known_.tuning.failures;
    if (may_detour() &&
        std::ssize(failures) < (at_edge ? needed.confirm_edge : needed.suggest_edge)) {
      const Size beyond = problem_.sizes.after(failures.back());
      if (!evidence_.tried(beyond)) return run({beyond, Reason::detour});
    }
    return at_edge ? broken() : run(narrow(known_, failures.front()));
  }

  Amounts predict(Size n) const {
    Amounts resources = problem_.budget;
    resources.emplace(resource::kTime, 0);
    Amounts predicted;
    for (const auto& [resource, limit] : resources) {
      const Trend& trend = known_.trend(resource);
      if (trend.rising_count() > 0) predicted[resource] = trend.predict(position(n));
    }
    return predicted;
  }

  const Knowledge& known_;
  const Problem& problem_;
  const Evidence& evidence_;
  std::optional<Size> expected_;
};

// Hints were measured against another budget, perhaps: judge them again by this one.
std::vector<Trial> rejudged(const Problem& problem) {
  std::vector<Trial> kept;
  for (Trial hint : problem.hints) {
    bool within_reach = hint.fit == Fit::fits || !problem.budget.contains(hint.limited_by);
    for (const auto& [resource, limit] : problem.budget) {
      const double used = amount(hint.used, resource).value_or(0);
      if (hint.fit == Fit::over && resource == hint.limited_by &&
          used >= kTuning.accidents.same_limit * limit) {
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
  return now.n == then.n && now.fit == then.fit &&
         std::abs(share_of_budget(problem, now) - share_of_budget(problem, then)) <=
             kTuning.accidents.alike;
}

// A search that has hints starts where one that believed them would stand: at their bound, or at
// its next size. If that bound runs as it did, the other end of their proof is run next.
Decision follow_hints(Problem problem, const std::vector<Trial>& trials, const Tuning& tuning) {
  const Problem plain{problem.budget, problem.sizes, problem.tolerance};
  const std::vector<Trial> hints = rejudged(problem);
  const Knowledge then(plain, hints, tuning);
  const std::optional<Size> bound = then.evidence.largest;
  if (!bound) return Course({problem, trials, tuning}).decide();

  const Size above = reach(problem, *bound);
  const bool proven = then.evidence.over && *then.evidence.over <= above;
  problem.start = proven ? bound : Course(then).decide().next.value_or(*bound);
  const Knowledge now(problem, trials, tuning);
  const auto& history = now.evidence.history;
  if (!proven || history.empty() ||
      !ran_alike(problem, *history.front(), *then.evidence.at(*bound).pass)) {
    return Course(now).decide();
  }
  Decision decision = Course(now, above).decide();
  if (tuning.uses(Rule::other_end) && history.size() == 1 && decision.next) {
    propose(decision, {above, Reason::other_end});
  }
  return decision;
}

}  // namespace

Decision decide(const Problem& problem, const std::vector<Trial>& trials, const Tuning& tuning) {
  validate(problem);
  if (!problem.start && !problem.hints.empty()) return follow_hints(problem, trials, tuning);
  Problem guided = problem;
  if (guided.start) guided.start = problem.sizes.round_down(*guided.start);
  return Course({guided, trials, tuning}).decide();
}

}  // namespace planner

Decision decide(const Problem& problem, const std::vector<Trial>& trials) {
  return planner::decide(problem, trials, planner::kTuning);
}

}  // namespace howbig
