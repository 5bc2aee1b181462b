#include "proof/doubt.hpp"

#include <algorithm>

namespace howbig::planner {
namespace {

constexpr const auto& kAccidents = kTuning.accidents;

std::optional<double> cpus_used(const Trial& trial) {
  const auto cpu = amount(trial.used, resource::kCpu);
  const auto seconds = amount(trial.used, resource::kTime);
  return cpu && seconds > 0 ? std::optional(*cpu / *seconds) : std::nullopt;
}

}  // namespace

// The run that raised a doubt does not help to settle it, so a surprise needs a lead of one more
// than a majority. Runs that go on disagreeing are left to the plain majority in the end.
bool is_confirmed(const Problem& problem, const Standing& standing) {
  const auto passes = static_cast<int>(standing.passes.size());
  const int lead = standing.collapsed ? passes : standing.runs() - 2 * passes;
  return lead > majority_of(problem.runs) || standing.runs() > 2 * problem.runs + 1;
}

bool is_lone_cheap_pass(const Problem& problem, const Standing& standing) {
  const auto is_measured = [&](const auto& limit) {
    return standing.pass->used.contains(limit.first);
  };
  return standing.passes.size() == 1 && std::ranges::any_of(problem.budget, is_measured) &&
         share_of_budget(problem, *standing.pass) < kAccidents.cheap_pass;
}

bool kept_busy(const Trial& overrun) {
  return is_duration(overrun.limited_by) &&
         amount(overrun.used, resource::kTime) >= kAccidents.long_run &&
         cpus_used(overrun) >= kAccidents.busy_share;
}

bool was_held_up(const Trial& overrun, const Trial& pass) {
  const double usual = cpus_used(pass).value_or(0);
  return is_duration(overrun.limited_by) && overrun.limited_by != resource::kCpu &&
         amount(overrun.used, resource::kTime) >= kAccidents.long_enough &&
         usual > kAccidents.cpu_bound &&
         cpus_used(overrun).value_or(usual) < kAccidents.held_up * usual;
}

}  // namespace howbig::planner
