// One run of the target at one size, as it is recorded.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/names.hpp"
#include "base/text.hpp"
#include "record/resources.hpp"
#include "record/subject.hpp"

namespace howbig {

enum class Outcome { ok, timeout, cpuout, memout, over, failed, interrupted };

constexpr auto names_of(Outcome) {
  return std::array{"ok", "timeout", "cpuout", "memout", "over", "failed", "interrupted"};
}

bool is_overrun(Outcome outcome);
/// The outcome of running out of a resource.
Outcome overrun_of(std::string_view name);

/// What decided an outcome other than ok.
enum class Rule {
  limit,
  launch,
  prepare,
  exit,
  signal,
  signature,
  expect,
  metric,
  fail_pattern,
  over_pattern,
  over_exit,
  spend,
  backstop,
  crowded,
  disk,
  paused,
  suspend,
  cancelled,
  changed,
  needless,
  lost,
  gpu,
  preload,
  raised,
  retried
};

constexpr auto names_of(Rule) {
  return std::array{"limit",     "launch",  "prepare",   "exit",         "signal",
                    "signature", "expect",  "metric",    "fail-pattern", "over-pattern",
                    "over-exit", "spend",   "backstop",  "crowded",      "disk",
                    "paused",    "suspend", "cancelled", "changed",      "needless",
                    "lost",      "gpu",     "preload",   "raised",       "retried"};
}

/// What held a run to its limit on memory.
enum class Enforcement { polling, cgroup };

constexpr auto names_of(Enforcement) { return std::array{"polling", "cgroup"}; }

/// Whence a reading of GPU memory is: NVML's figures by process, a device's total, or the target.
enum class GpuSource { process, device, reported };

constexpr auto names_of(GpuSource) { return std::array{"process", "device", "reported"}; }

using Scalars = std::map<std::string, Scalar, std::less<>>;

/// What a probe overran, before its study's budget was raised. It follows from the amendments.
struct Outgrown {
  std::string resource;
  double limit;
};

struct Probe {
  int index = 0;  ///< From 1, within its record.
  Size n = 0;
  Outcome outcome = Outcome::ok;
  std::string limited_by{};
  std::optional<Rule> rule{};
  std::string line{};  ///< The output or the explanation that goes with the rule.

  std::optional<double> seconds{};
  std::optional<double> cpu_seconds{};
  std::optional<std::int64_t> bytes{};
  std::optional<std::int64_t> gpu_bytes{};
  std::optional<double> prepare_seconds{};
  std::optional<double> import_seconds{};   ///< The part of `seconds` that --preload spared it.
  std::optional<double> preload_seconds{};  ///< What was spent on such imports before it.
  std::optional<int> exit_code{};
  std::optional<int> signal{};
  std::optional<int> leftovers{};  ///< Processes that outlived the target, and were killed.
  bool completed = false;          ///< It ran to its end and succeeded, within the budget or not.
  bool beside_others = false;      ///< Other probes had the same machine for a part of its time.
  std::string cpus{};              ///< With --jobs on one machine: its own,
  std::string gpus{};              ///< and likewise.

  std::optional<Enforcement> enforcement{};
  std::optional<GpuSource> gpu_accounting{};
  bool gpu_enforced = false;  ///< Its devices had only the budget free, so `gpu_bytes` only guides.
  std::string gpu_sampled{};  ///< A device that had more, and why.
  std::string cold{};         ///< Why --preload was given up at this probe.

  std::string seed{};  ///< These are as in a Subject.
  std::string file{};
  StringMap computed{};  ///< By --let.
  std::string reason{};  ///< Why this size was chosen.
  Amounts predicted{};
  Scalars metrics{};

  std::string stdout_sha256{};
  std::string
      stdout_untimed_sha256{};     ///< Of short output, without the lines that look like timings.
  StringMap checksums{};           ///< Chosen lines, output files and the target's own.
  StringMap files{};               ///< SHA-256 of the files that are particular to this probe.
  Strings changed_files{};         ///< Named files that it wrote to.
  std::optional<Strings> wrote{};  ///< If it was watched for that: any files outside {dir}.
  std::string contested{};  ///< A file that it and another probe in flight may both have written.

  std::string started_at{};
  std::string environment{};  ///< The id of a snapshot.
  Scalars conditions{};       ///< Load, frequency and temperature at its start.

  std::optional<Outgrown> outgrown{};

  Subject subject() const { return {n, seed, file}; }
  /// Whether it is evidence.
  bool counts() const { return outcome != Outcome::interrupted; }
  /// Whether its outcome may be the doing of other probes.
  bool is_crowded() const;
  /// Takes back its outcome.
  void interrupt(Rule why, std::string explanation);
  /// Machine time, with --prepare and --preload.
  double spent() const {
    return seconds.value_or(0) - import_seconds.value_or(0) + preload_seconds.value_or(0) +
           prepare_seconds.value_or(0);
  }
  /// Resources and numeric metrics, under the names that budgets use.
  Amounts used() const;
  /// "exit 3" or "SIGSEGV"; empty if it never ended by itself.
  std::string exit_text() const;
};

/// What the planner may know: interrupted probes are never evidence.
std::vector<Trial> as_trials(const std::vector<Probe>& probes);
std::optional<Trial> as_trial(const Probe& probe);

}  // namespace howbig
