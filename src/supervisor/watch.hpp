// Runs one process tree under limits. This is the work of the supervisor process.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/signals.hpp"
#include "base/spawn.hpp"
#include "howbig/search.hpp"
#include "supervisor/shmem_meter.hpp"

namespace howbig {

struct Task {
  Launch launch{};
  /// By what is reported when one trips: "time", "cpu", "memory" and "gpu_memory", and in seconds
  /// "spend", "backstop" and "idle" (without using any CPU).
  Amounts limits{};
  std::vector<unsigned> gpus{};
  /// The exit codes after which work that was left to other processes is waited for.
  std::set<int> ok_exit{0};
  bool timed = true;  ///< If not, a pause does not spoil it.
  Strings guarded_folders{};
  ShmemScope shmem{};
  /// The supervisor makes it if it is new, and removes it if howbig dies.
  std::string temporary_folder{};
  std::string delegated_cgroup{};
};

struct Measurement {
  double seconds = 0;
  double cpu_seconds = 0;
  double bytes = 0;
  std::optional<double> gpu_bytes{};
  std::string gpu_accounting{};
  std::optional<int> exit_code{};
  std::optional<int> signal{};
  int leftovers = 0;
  /// A process was stopped, whether by another of the tree or from outside.
  bool partly_stopped = false;
  /// Why it was ended or cannot count: a limit's name, or "machine_memory", "crowded" (others took
  /// the memory), "disk", "suspend", "paused", "cancelled" or "launch".
  std::string stopped_by{};
  std::string error{};  ///< For "launch".
};

using OnProgress = std::function<void(const Measurement& so_far)>;

/// The caller must be a child subreaper with no other children. Anything that arrives on `control`,
/// or its closing, cancels the run. No descendant is left on return.
Measurement watch(const Task& task, int control, Signals& signals, const OnProgress& on_progress);

}  // namespace howbig
