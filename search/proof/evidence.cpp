#include "proof/evidence.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "proof/doubt.hpp"
#include "proof/shape.hpp"

namespace howbig {

bool is_duration(std::string_view resource) {
  const auto has = [&](std::string_view part) { return resource.contains(part); };
  return resource == resource::kCpu || has(resource::kTime) || has("seconds") ||
         resource.ends_with("_ms") || resource.ends_with("_us") || resource.ends_with("_ns");
}

namespace planner {
namespace {

// Returns how many runs of its size have now had the trial's outcome.
int count(const Problem& problem, Standing& standing, const Trial& trial) {
  standing.crowded = trial.crowded;
  if (trial.fit == Fit::failed) return ++standing.failures;
  if (trial.fit == Fit::over) {
    standing.overrun = &trial;
    standing.overruns_since_pass += standing.pass != nullptr ? 1 : 0;
    return ++standing.overruns;
  }
  const auto cost = [&](const Trial& pass) {
    return std::pair(share_of_budget(problem, pass),
                     amount(pass.used, resource::kTime).value_or(0));
  };
  if (standing.pass == nullptr || cost(trial) < cost(*standing.pass)) standing.pass = &trial;
  standing.passes.push_back(&trial);
  return static_cast<int>(standing.passes.size());
}

void judge(const Problem& problem, Standing& standing, const Tuning& tuning) {
  const int runs = problem.runs;
  const auto passes = static_cast<int>(standing.passes.size());
  const bool outweighs =
      runs == 1 && tuning.uses(Rule::pass_outweighs) &&
      !(standing.overruns_since_pass > 1 && is_lone_cheap_pass(problem, standing));
  const bool fits = outweighs ? passes > 0 : passes >= standing.overruns;
  const int votes = fits ? passes : standing.overruns;
  standing.fit = fits ? Fit::fits : Fit::over;
  standing.settled = votes >= majority_of(runs);
  if (votes == 0 || (!standing.settled && standing.failures >= majority_of(runs))) {
    standing.fit = Fit::failed;
    standing.settled = standing.failures >= majority_of(runs);
  }
}

// A crowded run only guides. It gives way to a run of its size that is not, and once one has been
// shown up, all of them do.
class Crowding {
 public:
  Crowding(const std::vector<Trial>& trials, Evidence& evidence) : evidence_(evidence) {
    if (std::ranges::none_of(trials, &Trial::crowded)) return;
    std::set<std::pair<Size, bool>> claims;
    for (const Trial& trial : trials) {
      const bool fits = trial.fit == Fit::fits;
      if (claims.contains({trial.n, !fits})) evidence.crowding_misled = true;
      if (trial.crowded) claims.emplace(trial.n, fits);
      (trial.crowded ? evidence.crowded : settled_).insert(trial.n);
    }
  }

  bool voids(const Trial& trial) const {
    return trial.crowded && (evidence_.crowding_misled || settled_.contains(trial.n));
  }

 private:
  const Evidence& evidence_;
  std::set<Size> settled_;
};

}  // namespace

std::optional<double> amount(const Amounts& amounts, std::string_view resource) {
  const auto found = amounts.find(resource);
  if (found == amounts.end() || !std::isfinite(found->second)) return {};
  return found->second;
}

double share_of_budget(const Problem& problem, const Trial& trial) {
  double most = 0;
  for (const auto& [resource, limit] : problem.budget) {
    most = std::max(most, amount(trial.used, resource).value_or(0) / limit);
  }
  return most;
}

std::map<Size, double> Evidence::passes(std::string_view resource) const {
  std::map<Size, double> all;
  for (const auto& [n, standing] : by_size) {
    if (standing.fit != Fit::fits) continue;
    if (const auto used = amount(standing.pass->used, resource)) {
      all.emplace_hint(all.end(), n, *used);
    }
  }
  return all;
}

Evidence weigh(const Problem& problem, const std::vector<Trial>& trials, const Tuning& tuning) {
  Evidence evidence;
  const Crowding crowding(trials, evidence);
  Size furthest = 0;
  for (const Trial& trial : trials) {
    if (!problem.sizes.contains(trial.n) || crowding.voids(trial)) continue;
    const bool behind = trial.fit == Fit::fits && trial.n < furthest;
    if (trial.fit == Fit::fits) furthest = std::max(furthest, trial.n);
    if (count(problem, evidence.by_size[trial.n], trial) == 1 && !behind) {
      evidence.history.push_back(&trial);
    }
  }
  for (auto& [n, standing] : evidence.by_size) judge(problem, standing, tuning);
  if (tuning.uses(Rule::collapse)) mark_collapses(problem, evidence);

  for (const auto& [n, standing] : evidence.by_size) {
    if (standing.fit == Fit::fits) evidence.largest = n;
  }
  for (const auto& [n, standing] : evidence.by_size) {
    if (n <= evidence.largest) {
      evidence.detours += standing.fit == Fit::failed ? 1 : 0;
    } else if (standing.fit == Fit::over) {
      evidence.over = n;
      break;
    } else {
      evidence.failures.push_back(n);
    }
  }
  return evidence;
}

}  // namespace planner

std::map<Size, Fit> verdicts(const std::vector<Trial>& trials, int runs, const Amounts& budget) {
  std::map<Size, Fit> fits;
  for (const auto& [n, standing] :
       planner::weigh({.budget = budget, .sizes = Sizes::range(0), .runs = runs}, trials).by_size) {
    fits[n] = standing.fit;
  }
  return fits;
}

}  // namespace howbig
