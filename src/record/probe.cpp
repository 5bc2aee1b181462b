#include "record/probe.hpp"

#include <algorithm>

#include "base/signals.hpp"

namespace howbig {
namespace {

// A reading below a smaller size's is no collapse if the budget was enforced, or no sample hit.
bool has_missed_peak(const Probe& probe, const std::vector<Probe>& all) {
  constexpr double kClearRise = 1.1;
  return (probe.gpu_enforced || probe.gpu_bytes == 0) && probe.outcome == Outcome::ok &&
         std::ranges::any_of(all, [&](const Probe& other) {
           return other.outcome == Outcome::ok && other.n <= probe.n &&
                  static_cast<double>(other.gpu_bytes.value_or(0)) >
                      kClearRise * static_cast<double>(probe.gpu_bytes.value_or(0));
         });
}

}  // namespace

bool is_overrun(Outcome outcome) {
  return outcome != Outcome::ok && outcome != Outcome::failed && outcome != Outcome::interrupted;
}

Outcome overrun_of(std::string_view name) {
  if (name == resource::kTime) return Outcome::timeout;
  if (name == resource::kCpu) return Outcome::cpuout;
  return is_bytes(name) ? Outcome::memout : Outcome::over;
}

void Probe::interrupt(Rule why, std::string explanation) {
  outcome = Outcome::interrupted;
  limited_by.clear();
  rule = why;
  line = std::move(explanation);
}

bool Probe::is_crowded() const {
  // What is counted, howbig counts for each probe apart.
  const bool is_own_doing =
      outcome == Outcome::ok ||
      (rule == Rule::limit && !is_duration(limited_by) && limited_by != resource::kMachineMemory);
  return !contested.empty() || (beside_others && !is_own_doing);
}

Amounts Probe::used() const {
  Amounts amounts;
  for (const auto& [name, value] : metrics) {
    const auto number = to_number(to_text(value));
    if (number && is_metric(name)) amounts[name] = *number;
  }
  if (seconds) amounts[resource::kTime] = *seconds;
  if (cpu_seconds) amounts[resource::kCpu] = *cpu_seconds;
  if (bytes) amounts[resource::kMemory] = static_cast<double>(*bytes);
  if (gpu_bytes) amounts[resource::kGpuMemory] = static_cast<double>(*gpu_bytes);
  return amounts;
}

std::string Probe::exit_text() const {
  if (signal) return signal_name(*signal);
  return exit_code ? "exit " + std::to_string(*exit_code) : "";
}

std::optional<Trial> as_trial(const Probe& probe) {
  if (!probe.counts()) return {};
  Fit fit = probe.outcome == Outcome::ok ? Fit::fits : Fit::failed;
  if (is_overrun(probe.outcome)) fit = Fit::over;
  return Trial{probe.n,           fit,
               probe.used(),      probe.limited_by,
               probe.completed,   probe.prepare_seconds.value_or(0),
               probe.is_crowded()};
}

std::vector<Trial> as_trials(const std::vector<Probe>& probes) {
  std::vector<Trial> trials;
  for (const Probe& probe : probes) {
    auto trial = as_trial(probe);
    if (!trial) continue;
    if (has_missed_peak(probe, probes)) trial->used.erase(resource::kGpuMemory);
    trials.push_back(std::move(*trial));
  }
  return trials;
}

}  // namespace howbig
