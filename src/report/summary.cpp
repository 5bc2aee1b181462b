#include "report/summary.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include <fmt/ranges.h>

#include "environment/facts.hpp"
#include "order/order.hpp"
#include "order/python_command.hpp"
#include "order/units.hpp"
#include "record/checksums.hpp"

namespace howbig {
namespace {

void warn_of_disagreement(const Record& record, Strings& warnings) {
  std::map<Subject, const Probe*> first;
  for (const Probe& probe : record.probes) {
    if (probe.outcome != Outcome::ok) continue;
    const Probe& earlier = *first.emplace(probe.subject(), &probe).first->second;
    const std::string complaint = compare_checksums(earlier, probe).complaint();
    if (complaint.empty()) continue;
    warnings.push_back(
        fmt::format("two runs of {} disagree: {}", probe.subject().text("size "), complaint));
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
  if (const Probe* probe = first([](const Probe& p) { return !p.cold.empty(); })) {
    warnings.push_back(
        fmt::format("from size {} on, probes ran without --preload: {}", probe->n, probe->cold));
  }
  if (const Probe* probe =
          first([](const Probe& p) { return p.limited_by == resource::kMachineMemory; })) {
    warnings.push_back(fmt::format(
        "the machine ran out of memory at size {}, before any limit of the budget", probe->n));
  }
}

// Only one that has since passed could have been flaky.
void warn_of_retries(const Record& record, Strings& warnings) {
  std::set<Subject> retried;
  for (const Probe& probe : record.probes) {
    if (probe.rule == Rule::retried) retried.insert(probe.subject());
    if (probe.outcome != Outcome::ok || !retried.contains(probe.subject())) continue;
    warnings.push_back(fmt::format("{} had failed, and passed when the study was run again",
                                   probe.subject().text("size ")));
    return;
  }
}

void warn_of_chance(const Record& record, const Problem& problem, Strings& warnings) {
  if (problem.chance) {
    if (std::ranges::none_of(record.probes, &Probe::is_crowded)) return;
    warnings.emplace_back(
        "the estimate rests on runs side by side, which may have slowed each other");
  } else if (mentions_seed(record.header.request) &&
             !cost_only_rises(problem.budget, as_trials(record.probes))) {
    warnings.emplace_back(
        "the cost is jagged and the order has a {seed}, so this bound is partly that seed's luck; "
        "--chance 50% finds where half of all instances fit");
  }
}

void warn_of_environment(const Record& record, Strings& warnings) {
  for (const Snapshot& snapshot : record.environments) {
    for (const std::string& warning : snapshot.warnings) {
      if (!std::ranges::contains(warnings, warning)) warnings.push_back(warning);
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
    const bool on_nodes = parse<Workers>(record.header.request.settings).slurm;
    warnings.push_back(fmt::format("the environment changed {}: {}",
                                   on_nodes ? "between nodes or sittings" : "on resuming",
                                   join(changed, "; ")));
  }
}

// What the run that ended the search may have been trying to say.
void suggest_options(const Probe& decisive, Strings& warnings) {
  constexpr int kSatisfiable = 10;
  constexpr int kUnsatisfiable = 20;
  const int status = decisive.exit_code.value_or(-1);
  if (decisive.rule == Rule::signature && status == 0) {
    warnings.emplace_back(
        "the target exited with 0 after a line that means giving up; if that line is harmless, "
        "give --no-signatures");
  }
  if (decisive.rule == Rule::exit && (status == kSatisfiable || status == kUnsatisfiable)) {
    warnings.emplace_back("SAT solvers exit with 10 or 20 on success: try --ok-exit 10,20");
  }
}

Verdict verdict_of(const Record& record, const Decision& decision) {
  std::optional<Interval> interval;
  if (const auto& estimate = decision.estimate) {
    interval = {estimate->estimate, estimate->low, estimate->high};
  }
  switch (decision.status) {
    case Status::estimated:
      return verdict::Estimated{interval.value()};
    case Status::found:
      return verdict::Found{};
    case Status::max:
      return verdict::Max{};
    case Status::none:
      return verdict::None{};
    case Status::unfinished:
      return verdict::Unfinished{decision.reason};
    case Status::failed: {
      const Probe* failure = record.probe_at(decision.failed_at, false);
      return verdict::Failed{*decision.failed_at,
                             failure != nullptr ? failure_text(*failure) : "its cost collapsed"};
    }
    default:
      return verdict::Searching{decision.next, decision.reason, {}, interval};
  }
}

}  // namespace

std::string failure_text(const Probe& probe) {
  Strings parts;
  if (!probe.exit_text().empty()) parts.push_back(probe.exit_text());
  if (!probe.line.empty()) parts.push_back(probe.line);
  return parts.empty() ? name_of(probe.outcome) : join(parts, ": ");
}

std::optional<std::string> lost_probe_text(const Record& record) {
  if (record.in_flight.empty()) return {};
  std::vector<Size> sizes;
  sizes.reserve(record.in_flight.size());
  for (const Started& started : record.in_flight) sizes.push_back(started.n);
  const std::string n = fmt::to_string(fmt::join(sizes, ", "));
  if (record.attempts < 2) {
    return fmt::format("howbig was killed while it ran size{} {}", sizes.size() > 1 ? "s" : "", n);
  }
  return fmt::format(
      "howbig was killed {} times in a row while it ran size {}; if that size is the cause, start "
      "a new search with a lower --memory, or with --max below it",
      record.attempts, n);
}

std::optional<double> avoidable_start_up(const Record& record) {
  constexpr double kBareStart = 0.1;     // Python itself takes less.
  constexpr double kTellingShare = 0.5;  // Of all the time spent.
  constexpr std::size_t kLeastProbes = 3;
  const Request& request = record.header.request;
  const bool is_python = split_python(request.command) ||
                         (!request.command.empty() && request.command.front().ends_with(".py"));
  if (!is_python || std::ranges::any_of(record.probes, [](const Probe& probe) {
        return probe.preload_seconds.has_value();
      })) {
    return {};
  }
  double least = HUGE_VAL;
  for (const Probe& probe : record.probes) {
    if (probe.outcome == Outcome::ok) least = std::min(least, probe.seconds.value_or(0));
  }
  const double share = least * static_cast<double>(record.probes.size()) / record.spent();
  const bool matters = record.probes.size() >= kLeastProbes && std::isfinite(least) &&
                       least > kBareStart && share > kTellingShare;
  return matters ? std::optional(least) : std::nullopt;
}

std::string share_of_machine(const Record& record) {
  const auto seated = std::ranges::find_if(std::views::reverse(record.probes),
                                           [](const Probe& probe) { return !probe.cpus.empty(); });
  if (seated == record.probes.rend()) return {};
  const std::string cpus = counted(parse_cpu_list(seated->cpus).size(), "CPU");
  return seated->gpus.empty() ? cpus
                              : cpus + " and " + counted(split(seated->gpus, ",").size(), "GPU");
}

std::map<std::string, Growth> growth_laws(const std::vector<Trial>& trials, Amounts budget) {
  std::map<std::string, Growth> laws;
  budget.insert({{resource::kTime, 0}, {resource::kMemory, 0}});
  for (const auto& [name, limit] : budget) {
    if (const auto growth = fit_growth(trials, name)) laws[name] = *growth;
  }
  return laws;
}

Tally tally(const Record& record) {
  constexpr double kMicrosecondsPerSecond = 1e6;
  const double spent = std::round(record.spent() * kMicrosecondsPerSecond) / kMicrosecondsPerSecond;
  Tally tally{static_cast<int>(record.probes.size()), spent,
              growth_laws(as_trials(record.probes), record.header.budget)};
  warn_of_environment(record, tally.warnings);
  warn_of_probes(record, tally.warnings);
  warn_of_retries(record, tally.warnings);
  warn_of_disagreement(record, tally.warnings);
  return tally;
}

Problem problem_of(const Record& record) {
  Problem problem = parse<Course>(record.header.request.settings).problem(record.header.budget);
  problem.hints = record.header.hints;
  problem.same_program = record.header.same_program;
  return problem;
}

Result summarise(const Record& record, const Problem& problem, const Decision& decision) {
  Result result{{decision.largest, decision.over, decision.limited_by},
                tally(record),
                verdict_of(record, decision)};
  result.warnings.insert(result.warnings.begin(), decision.warnings.begin(),
                         decision.warnings.end());
  warn_of_chance(record, problem, result.warnings);
  result.chance = problem.chance;
  if (problem.chance) result.growth.clear();  // A law is fitted to each size's cheapest run.
  if (const Probe* pass = record.probe_at(decision.largest, true);
      pass != nullptr && pass->gpu_accounting && !pass->gpu_enforced) {
    result.warnings.push_back(
        fmt::format("the bound rests on samples, which can miss a brief peak: the budget was not "
                    "enforced on {}",
                    pass->gpu_sampled.empty() ? "the GPU" : pass->gpu_sampled));
  }
  const auto end = decision.status == Status::none ? decision.over : decision.failed_at;
  if (const Probe* decisive = record.probe_at(end, false)) {
    suggest_options(*decisive, result.warnings);
  }
  return result;
}

Result summarise_forecast(const Record& record, const Problem& problem) {
  constexpr Size kVagueRatio = 100;
  const std::vector<Trial> trials = as_trials(record.probes);
  Result result = summarise(record, problem, decide(problem, trials));
  const Size largest = result.largest.value_or(0);
  if (result.is<verdict::Found>()) {
    result.verdict = verdict::Found{{{largest, largest, *result.over - 1}}};
  }
  if (result.is<verdict::Max>()) result.verdict = verdict::Max{{{largest, largest, largest}}};
  if (!result.is<verdict::Searching>()) return result;

  if (problem.chance && result.interval()) {
    result.verdict = verdict::Estimated{*result.interval()};
  } else if (const auto estimate = problem.chance ? std::nullopt : forecast(problem, trials)) {
    result.verdict = verdict::Estimated{{estimate->estimate, estimate->low, estimate->high}};
    result.limited_by = estimate->limited_by;
    if (estimate->high / kVagueRatio > estimate->low) {
      result.warnings.emplace_back(
          "the runs so far can hardly tell; larger ones would narrow the interval");
    }
  } else if (result.largest || trials.empty()) {
    result.verdict = verdict::Unfinished{
        "cannot tell: the runs so far show too little growth; it takes larger ones, or more to "
        "--spend"};
  } else {
    result.verdict = verdict::Unfinished{"cannot tell: no run so far has fitted"};
  }
  return result;
}

Result standing(const Record& record) {
  if (record.result) return *record.result;
  if (record.header.kind == Kind::instances || record.header.budget.empty()) {
    return {{}, tally(record)};
  }
  const Problem problem = problem_of(record);
  return summarise(record, problem, decide(problem, as_trials(record.probes)));
}

}  // namespace howbig
