#include "plan/retrace.hpp"

#include <algorithm>

#include "scale.hpp"

namespace howbig::planner {
namespace {

// Hints were measured against another budget, perhaps: judge them again by this one.
std::vector<Trial> rejudged(const Problem& problem) {
  std::vector<Trial> kept;
  for (Trial hint : problem.hints) {
    bool within_reach = hint.fit == Fit::fits || !problem.budget.contains(hint.limited_by);
    for (const auto& [resource, limit] : problem.budget) {
      const double used = amount(hint.used, resource).value_or(0);
      if (hint.fit == Fit::over && resource == hint.limited_by &&
          used >= kTuning.accidents.at_the_limit * limit) {
        within_reach = true;
      } else if (hint.fit == Fit::fits && used > limit) {
        hint = {hint.n, Fit::over, hint.used, resource, true};
      }
    }
    if (within_reach && hint.fit != Fit::failed && !hint.crowded) kept.push_back(std::move(hint));
  }
  return kept;
}

// What the hints prove under today's budget.
struct Earlier {
  explicit Earlier(const Knowledge& known)
      : now(known),
        trials(rejudged(known.problem)),
        then(weigh({known.problem.budget, known.problem.sizes}, trials, known.tuning)) {}

  bool is_proof() const { return then.bracket().is_proof(now.problem); }

  bool ran_alike(Size n) const {
    if (!then.tried(n) || then.at(n).fit != Fit::fits || now.evidence.at(n).fit != Fit::fits) {
      return false;
    }
    return std::ranges::all_of(now.problem.budget, [&](const auto& limit) {
      const double before = amount(then.at(n).pass->used, limit.first).value_or(0);
      const double today = amount(now.evidence.at(n).pass->used, limit.first).value_or(0);
      // A resource that is far from running out then and now does not matter.
      const double at_bound = amount(then.at(*then.largest).pass->used, limit.first).value_or(0);
      return std::abs(today - before) * at_bound <= kTuning.retrace.alike * limit.second * before;
    });
  }

  // The dearest pass that cost next to nothing, if there was one.
  std::optional<Size> cheap_size() const {
    const auto seconds = [](const Standing& standing) {
      return amount(standing.pass->used, resource::kTime).value_or(1) +
             standing.pass->setup_seconds;
    };
    const double cheap = kTuning.retrace.cheap * seconds(then.at(*then.largest));
    std::optional<Size> found;
    for (const auto& [n, standing] : then.by_size) {
      if (standing.fit == Fit::fits && seconds(standing) < cheap) found = n;
    }
    return found;
  }

  const Knowledge& now;
  std::vector<Trial> trials;
  Evidence then;
};

}  // namespace

std::set<Size> hinted_passes(const Problem& problem) {
  std::set<Size> sizes;
  for (const Trial& hint : rejudged(problem)) {
    if (hint.fit == Fit::fits && problem.sizes.contains(hint.n)) sizes.insert(hint.n);
  }
  return sizes;
}

std::optional<Move> retrace(const Knowledge& known) {
  if (!known.problem.same_program || !known.tuning.uses(Rule::retrace)) return {};
  const Earlier earlier(known);
  const auto& tried = known.evidence.by_size;
  if (!earlier.then.largest) return {};
  const Size bound = *earlier.then.largest;
  if (tried.empty()) return Move{earlier.cheap_size().value_or(bound), Reason::comparing};
  const auto ran_alike = [&](const auto& size) { return earlier.ran_alike(size.first); };
  if (!earlier.is_proof() || !std::ranges::all_of(tried, ran_alike)) return {};
  if (known.evidence.tried(bound)) return Move{*earlier.then.over, Reason::earlier_proof};
  return Move{bound, Reason::earlier_proof, earlier.then.over};
}

bool repeats_earlier_proof(const Knowledge& known) {
  if (!known.problem.same_program || !known.evidence.largest) return false;
  const Earlier earlier(known);
  return earlier.then.largest == known.evidence.largest && earlier.is_proof() &&
         earlier.then.over == known.evidence.over && earlier.ran_alike(*known.evidence.largest);
}

}  // namespace howbig::planner
