// The course of a search: how it starts, how failures are gone round, and when it is over.
#include "plan/decide.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <variant>

#include "plan/repeat.hpp"
#include "plan/retrace.hpp"
#include "plan/strategy.hpp"
#include "plan/survey.hpp"
#include "plan/team.hpp"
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
  if (problem.chance && !(*problem.chance > 0 && *problem.chance < 1)) {
    throw std::invalid_argument("the chance must be between 0 and 1");
  }
  for (const auto& [resource, limit] : problem.budget) {
    if (!(limit > 0 && std::isfinite(limit))) {
      throw std::invalid_argument("the limit on " + resource + " must be above 0");
    }
  }
}

class Course {
 public:
  explicit Course(const Knowledge& known)
      : known_(known), problem_(known.problem), evidence_(known.evidence) {}

  Decision decide(const Team& team) const {
    const Next next = evidence_.largest ? above_a_pass() : without_a_pass();
    Decision decision;
    if (const auto* lead = std::get_if<Move>(&next)) {
      const Duty duty = staff(known_, team, *lead);
      for (const Move move : duty.moves) propose(decision, move, predict(move.n));
      decision.alone = duty.alone;
    } else {
      decision = std::get<Decision>(next);
    }
    decision.largest = evidence_.largest;
    decision.over = evidence_.over;
    if (evidence_.over && decision.status != Status::failed) {
      decision.limited_by = evidence_.at(*evidence_.over).overrun->limited_by;
    }
    decision.warnings = caveats(problem_, evidence_);
    return decision;
  }

 private:
  using Next = std::variant<Move, Decision>;  // What one worker would run, or how the search ends.

  Next conclude(const Decision& verdict) const {
    const auto again = repeat_before(known_, verdict.status);
    return again ? Next(*again) : verdict;
  }

  bool may_detour() const {
    return known_.tuning.uses(Rule::detour) && evidence_.detours + std::ssize(evidence_.failures) <=
                                                   known_.tuning.failures.most_detours;
  }

  Next broken() const {
    return conclude({.status = Status::failed, .failed_at = evidence_.failures.front()});
  }

  // A strategy that follows no curve has no other use for a guess or hints than to start there.
  std::optional<Move> opening() const {
    if (problem_.strategy == Strategy::automatic) return retrace(known_);
    if (problem_.start) return Move{*problem_.start, Reason::guess};
    const auto passes = hinted_passes(problem_);
    return passes.empty() ? std::nullopt : std::optional(Move{*passes.rbegin(), Reason::guess});
  }

  std::optional<Size> known_to_work() const {
    const auto passes = hinted_passes(problem_);
    return passes.empty() ? problem_.start : *passes.begin();
  }

  Next without_a_pass() const {
    const Sizes& sizes = problem_.sizes;
    if (evidence_.by_size.empty()) {
      if (const auto move = opening()) return *move;
    }
    // The smallest size is cheap, and the climb from there soon shows how good a guess was.
    if (!evidence_.tried(sizes.first())) return Move{sizes.first(), Reason::smallest};
    if (evidence_.failures.empty()) return conclude({.status = Status::none});
    if (const auto n = known_to_work(); n && !evidence_.tried(*n)) return Move{*n, Reason::detour};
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
    return evidence_.tried(n) ? broken() : Move{n, Reason::detour};
  }

  Next above_a_pass() const {
    const Size low = *evidence_.largest;
    if (low == problem_.sizes.last()) {
      if (problem_.sizes.capped()) return conclude({.status = Status::max});
      Decision decision;
      give_up(decision, Reason::all_fit);
      return decision;
    }
    if (evidence_.bracket().is_proof(problem_)) return conclude({.status = Status::found});
    if (!evidence_.failures.empty()) return below_a_failure();
    return repeat_stall(known_).value_or(narrow(known_, evidence_.over));
  }

  // One failure may be peculiar to its size, so the next size is tried. Two in a row are taken for
  // an edge, which is then found like a bound; a third confirms it before the search ends.
  Next below_a_failure() const {
    const std::vector<Size>& failures = evidence_.failures;
    const bool at_edge = failures.front() <= reach(problem_, *evidence_.largest);
    const Tuning::Failures& needed = known_.tuning.failures;
    if (may_detour() &&
        std::ssize(failures) < (at_edge ? needed.confirm_edge : needed.suggest_edge)) {
      const Size beyond = problem_.sizes.after(failures.back());
      if (!evidence_.tried(beyond)) return Move{beyond, Reason::detour};
    }
    return at_edge ? broken() : narrow(known_, failures.front());
  }

  Amounts predict(Size n) const {
    Amounts predicted;
    for (const std::string& resource : known_.growing_resources()) {
      predicted[resource] = known_.trend(resource).predict(position(n));
    }
    return predicted;
  }

  const Knowledge& known_;
  const Problem& problem_;
  const Evidence& evidence_;
};

}  // namespace

Decision decide(const Problem& problem, const std::vector<Trial>& trials, const Tuning& tuning,
                const Team& team) {
  validate(problem);
  if (team.workers < 1) throw std::invalid_argument("there must be a worker");
  Problem guided = problem;
  if (guided.start) guided.start = problem.sizes.round_down(*guided.start);
  if (problem.chance) return survey(guided, trials, tuning, team);
  return Course({guided, trials, tuning}).decide(team);
}

}  // namespace planner

Decision decide(const Problem& problem, const std::vector<Trial>& trials) {
  return planner::decide(problem, trials, planner::kTuning);
}

Decision decide(const Problem& problem, const std::vector<Trial>& trials, const Team& team) {
  return planner::decide(problem, trials, planner::kTuning, team);
}

}  // namespace howbig
