#include "report/summary.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "record/checksums.hpp"

namespace howbig {
namespace {

std::string status_name(Status status) {
  constexpr std::array kNames{"searching", "found", "max", "none", "failed", "unfinished"};
  return kNames.at(static_cast<std::size_t>(status));
}

void warn_of_disagreement(const Record& record, Strings& warnings) {
  std::map<Size, const Probe*> first;
  for (const Probe& probe : record.probes) {
    if (probe.outcome != Outcome::ok) continue;
    const Probe& earlier = *first.emplace(probe.n, &probe).first->second;
    const std::string complaint = compare_checksums(earlier, probe).complaint();
    if (complaint.empty()) continue;
    warnings.push_back(fmt::format("two runs of size {} disagree: {}", probe.n, complaint));
    return;
  }
}

void warn_of_probes(const Record& record, Strings& warnings) {
  const auto first = [&](auto holds) {
    const auto found = std::find_if(record.probes.begin(), record.probes.end(), holds);
    return found != record.probes.end() ? &*found : nullptr;
  };
  if (const Probe* probe = first([](const Probe& p) { return p.leftovers.has_value(); })) {
    warnings.push_back(
        fmt::format("the target left processes behind at size {}, which were killed; if they were "
                    "yet to do the work, wait for them",
                    probe->n));
  }
  if (const Probe* probe = first([](const Probe& p) { return p.limited_by == "machine_memory"; })) {
    warnings.push_back(fmt::format(
        "the machine ran out of memory at size {}, before any limit of the budget", probe->n));
  }
}

void warn_of_environment(const Record& record, Strings& warnings) {
  for (const Snapshot& snapshot : record.environments) {
    for (const std::string& warning : snapshot.warnings) {
      if (std::count(warnings.begin(), warnings.end(), warning) == 0) warnings.push_back(warning);
    }
  }
  if (record.environments.size() < 2) return;
  Strings changed;
  for (const FactChange& change :
       fact_changes(record.environments.front(), record.environments.back())) {
    if (change.name.starts_with("system.") || change.name.starts_with("process.env.")) {
      changed.push_back(describe(change));
    }
  }
  if (!changed.empty()) {
    warnings.push_back("the environment changed on resuming: " + join(changed, "; "));
  }
}

}  // namespace

std::string failure_text(const Probe& probe) {
  Strings parts;
  if (probe.outcome == Outcome::ok) return "its cost collapsed";
  if (!probe.exit_text().empty()) parts.push_back(probe.exit_text());
  if (!probe.line.empty()) parts.push_back(probe.line);
  return parts.empty() ? name_of(probe.outcome) : join(parts, ": ");
}

std::optional<std::string> lost_probe_text(const Record& record) {
  if (record.attempts == 0) return {};
  const Size n = record.started->n;
  if (record.attempts == 1) return fmt::format("howbig was killed while it ran size {}", n);
  return fmt::format(
      "howbig was killed {} times in a row while it ran size {}; if that size is the cause, start "
      "a new search with a lower --memory, or with --max below it",
      record.attempts, n);
}

Result tally(const Record& record) {
  Result result{.probes = static_cast<int>(record.probes.size()),
                .spent_seconds = std::round(record.spent() * 1e6) / 1e6};
  const std::vector<Trial> trials = as_trials(record.probes);
  Amounts resources = record.header.budget;
  resources.insert({{"time", 0}, {"memory", 0}});
  for (const auto& [resource, limit] : resources) {
    if (const auto growth = fit_growth(trials, resource)) result.growth[resource] = *growth;
  }
  warn_of_environment(record, result.warnings);
  warn_of_probes(record, result.warnings);
  warn_of_disagreement(record, result.warnings);
  return result;
}

Result summarise(const Record& record, const Decision& decision) {
  Result result = tally(record);
  result.status = status_name(decision.status);
  result.next = decision.next;
  result.largest = decision.largest;
  result.over = decision.over;
  result.failed_at = decision.failed_at;
  result.limited_by = decision.limited_by;
  result.reason = decision.reason;
  result.warnings.insert(result.warnings.begin(), decision.warnings.begin(),
                         decision.warnings.end());
  const Probe* decisive =
      record.probe_at(decision.failed_at ? decision.failed_at : decision.over, false);
  if (decisive != nullptr && decisive->rule == Rule::signature && decisive->exit_code == 0 &&
      (decision.failed_at || !decision.largest)) {
    result.warnings.emplace_back(
        "the target exited with 0 after a line that means giving up; if that line is harmless, "
        "give --no-signatures");
  }
  if (!decision.failed_at) return result;

  const Probe* failure = record.probe_at(decision.failed_at, false);
  if (failure == nullptr) failure = record.probe_at(decision.failed_at, true);
  result.reason = failure_text(*failure);
  const int status = failure->exit_code.value_or(0);
  if (failure->rule == Rule::exit && (status == 10 || status == 20)) {
    result.warnings.emplace_back("SAT solvers exit with 10 or 20 on success: try --ok-exit 10,20");
  }
  return result;
}

Result summarise_forecast(const Record& record, const Problem& problem) {
  const std::vector<Trial> trials = as_trials(record.probes);
  Result result = summarise(record, decide(problem, trials));
  if (result.status == "found" || result.status == "max") {
    result.estimate = result.low = result.largest;
    result.high = result.status == "found" ? *result.over - 1 : *result.largest;
  }
  if (result.status != "searching") return result;
  result.next.reset();
  result.reason.clear();
  if (const auto estimate = forecast(problem, trials)) {
    result.status = "estimated";
    result.estimate = estimate->estimate;
    result.low = estimate->low;
    result.high = estimate->high;
    result.limited_by = estimate->limited_by;
    if (estimate->high / 100 > estimate->low) {
      result.warnings.emplace_back(
          "the runs so far can hardly tell; larger ones would narrow the interval");
    }
  } else {
    result.status = "unfinished";
    result.reason = result.largest || trials.empty()
                        ? "cannot tell: the runs so far show too little growth; it takes larger "
                          "ones, or more to --spend"
                        : "cannot tell: no run so far has fitted";
  }
  return result;
}

Result standing(const Record& record) {
  if (record.result) return *record.result;
  Result result = record.header.kind == kInstances || record.header.budget.empty()
                      ? tally(record)
                      : summarise(record, decide(record.problem(), as_trials(record.probes)));
  if (result.status.empty()) result.status = "searching";
  return result;
}

}  // namespace howbig
