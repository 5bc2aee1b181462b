#include "evidence.hpp"

#include <algorithm>
#include <cmath>

#include "shape.hpp"

namespace howbig {

bool is_duration(std::string_view resource) {
  const auto has = [&](std::string_view part) { return resource.find(part) != resource.npos; };
  return resource == "cpu" || has("time") || has("seconds") || resource.ends_with("_ms") ||
         resource.ends_with("_us") || resource.ends_with("_ns");
}

namespace planner {
namespace {

double seconds(const Trial& trial) { return amount(trial.used, "time").value_or(0); }

void count(const Problem& problem, Standing& standing, const Trial& trial) {
  const auto cost = [&](const Trial& t) {
    return std::pair(share_of_budget(problem, t), seconds(t));
  };
  if (trial.fit == Fit::fits) {
    standing.passes.push_back(&trial);
    if (standing.pass == nullptr || cost(trial) < cost(*standing.pass)) standing.pass = &trial;
  } else if (trial.fit == Fit::over) {
    ++standing.overruns;
    standing.overrun = &trial;
  } else {
    ++standing.failures;
  }
}

// With one run a size, a pass outweighs any overruns: a machine can be slow by accident, never
// fast.
void judge(Standing& standing, int runs) {
  const auto passes = static_cast<int>(standing.passes.size());
  const bool fits = runs == 1 ? passes > 0 : passes >= standing.overruns;
  const int votes = fits ? passes : standing.overruns;
  standing.fit = fits ? Fit::fits : Fit::over;
  standing.settled = votes >= majority_of(runs);
  if (votes == 0 || (!standing.settled && standing.failures >= majority_of(runs))) {
    standing.fit = Fit::failed;
    standing.settled = standing.failures >= majority_of(runs);
  }
}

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

Evidence weigh(const Problem& problem, const std::vector<Trial>& trials) {
  Evidence evidence;
  for (const Trial& trial : trials) {
    if (problem.sizes.contains(trial.n)) count(problem, evidence.by_size[trial.n], trial);
  }
  for (auto& [n, standing] : evidence.by_size) judge(standing, problem.runs);
  mark_collapses(problem, evidence);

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
