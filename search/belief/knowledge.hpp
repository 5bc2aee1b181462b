// All that a decision is made from: the problem, what the trials prove, and the trends they show.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "belief/hint.hpp"
#include "belief/trend.hpp"
#include "proof/evidence.hpp"
#include "scale.hpp"

namespace howbig::planner {

/// It refers to the problem, the trials and the tuning, which must outlive it.
class Knowledge {
 public:
  Knowledge(const Problem& problem, const std::vector<Trial>& trials,
            const Tuning& tuning = kTuning)
      : problem(problem), tuning(tuning), evidence(weigh(problem, trials, tuning)) {}

  /// The same, as if a run that is still going had just ended.
  Knowledge with_time_of(const Running& run) const {
    Knowledge more = *this;
    Readings readings = trend(resource::kTime).readings();
    readings.beyond = Reading{position(run.n), run.seconds};
    more.trends_.erase(resource::kTime);
    more.trends_.try_emplace(resource::kTime, std::move(readings), tuning,
                             hint_of(problem, resource::kTime, tuning));
    return more;
  }

  /// Each trend is fitted once, when first asked for.
  const Trend& trend(const std::string& resource) const {
    if (const auto found = trends_.find(resource); found != trends_.end()) return found->second;
    return trends_
        .try_emplace(resource, read(evidence, resource, problem.budget, tuning), tuning,
                     hint_of(problem, resource, tuning))
        .first->second;
  }

  /// Of time and those of the budget.
  std::vector<std::string> growing_resources() const {
    Amounts resources = problem.budget;
    resources.emplace(resource::kTime, 0);
    std::vector<std::string> growing;
    for (const auto& [name, limit] : resources) {
      if (trend(name).rising_count() > 0) growing.push_back(name);
    }
    return growing;
  }

  const Problem& problem;
  const Tuning& tuning;
  const Evidence evidence;

 private:
  mutable std::map<std::string, Trend> trends_;
};

}  // namespace howbig::planner
