#include "table/verdicts.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "order/units.hpp"

namespace howbig {
namespace {

constexpr int kStatusOfTimeoutCommand = 124;
constexpr int kSatisfiable = 10;
constexpr int kUnsatisfiable = 20;
constexpr double kShortOfBudget = 0.9;

bool is_solver_answer(std::optional<int> status) {
  const int code = status.value_or(0);
  return code == kSatisfiable || code == kUnsatisfiable;
}

// A SAT solver exits with 10 or 20 when it has an answer, and with 0 when it gives up. The
// smallest size shows whether the program is one.
void judge_exit_statuses(std::vector<TableRun>& runs) {
  const auto smallest = std::min_element(runs.begin(), runs.end(), [](auto& a, auto& b) {
    return std::pair(!a.probe.exit_code, a.probe.n) < std::pair(!b.probe.exit_code, b.probe.n);
  });
  const bool solver = smallest != runs.end() && is_solver_answer(smallest->probe.exit_code);
  for (TableRun& run : runs) {
    const auto status = run.probe.exit_code;
    if (!status || (solver ? is_solver_answer(status) : status == 0)) continue;
    run.probe.outcome = status == kStatusOfTimeoutCommand ? Outcome::timeout : Outcome::failed;
  }
}

// Returns a resource of the budget that the run does not give, if there is one.
std::string judge_run(TableRun& run, const Sheet& sheet, const Amounts& budget, Strings& warnings) {
  Probe& probe = run.probe;
  const Amounts used = probe.used();
  probe.completed = probe.outcome == Outcome::ok;
  probe.limited_by = exhausted_by(probe.outcome, budget);
  std::string unmeasured;
  for (const auto& [resource, limit] : budget) {
    const auto amount = used.find(resource);
    if (amount == used.end()) {
      unmeasured = resource;
    } else if (amount->second > limit &&
               (probe.outcome == Outcome::ok || probe.outcome == Outcome::over)) {
      probe.outcome = overrun_of(resource);
      probe.limited_by = resource;
    } else if (resource == probe.limited_by && is_duration(resource) && amount->second > 0 &&
               amount->second < kShortOfBudget * limit) {
      warnings.push_back(
          fmt::format("{}: size {} was stopped after {}, short of the budget, so it proves nothing",
                      sheet.place(*run.row), probe.n, format_duration(amount->second)));
      probe.outcome = Outcome::interrupted;
    }
  }
  return unmeasured;
}

}  // namespace

std::string exhausted_by(Outcome outcome, const Amounts& budget) {
  const auto either = [&](const char* usual, const char* other) {
    return budget.contains(other) && !budget.contains(usual) ? other : usual;
  };
  if (outcome == Outcome::timeout) return either("time", "cpu");
  if (outcome == Outcome::memout) return either("memory", "gpu_memory");
  return outcome == Outcome::cpuout ? "cpu" : "";
}

std::vector<Probe> judge_runs(std::vector<TableRun> runs, const Sheet& sheet, const Amounts& budget,
                              Strings& warnings) {
  judge_exit_statuses(runs);
  std::vector<Probe> probes;
  probes.reserve(runs.size());
  bool warned = false;
  for (TableRun& run : runs) {
    const std::string unmeasured = judge_run(run, sheet, budget, warnings);
    if (run.probe.outcome == Outcome::ok && !unmeasured.empty()) {
      if (!run.stated || run.probe.exit_code) {
        refuse(
            "{}: size {} has no {} and no outcome, so whether it fits is unknown; fill in either",
            sheet.place(*run.row), run.probe.n, unmeasured);
      }
      if (!std::exchange(warned, true)) {
        warnings.push_back(fmt::format(
            "{}: size {} has no {}, so only its outcome says that it was within the budget",
            sheet.place(*run.row), run.probe.n, unmeasured));
      }
    }
    run.probe.index = static_cast<int>(probes.size()) + 1;
    probes.push_back(std::move(run.probe));
  }
  return probes;
}

}  // namespace howbig
