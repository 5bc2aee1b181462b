// What howbig asks of a supervisor, and what it hears back. Both processes use this.
#pragma once

#include <algorithm>
#include <cmath>
#include <set>

#include "base/names.hpp"
#include "base/spawn.hpp"

namespace howbig {

/// In seconds and bytes.
struct TaskLimits {
  double time = HUGE_VAL, cpu = HUGE_VAL, memory = HUGE_VAL, gpu_memory = HUGE_VAL;
  double spend = HUGE_VAL, backstop = HUGE_VAL;
  double idle = HUGE_VAL;  ///< Without using any CPU.
};

/// Where to look for files that live in memory.
struct ShmemScope {
  Strings own_folders{};     ///< Nobody else writes here.
  Strings shared_folders{};  ///< Strangers may.
  /// When --prepare began, on the real-time clock. What it made is free, even if written over.
  std::optional<double> prepared_since{};
};

/// By NVML's numbers.
struct GpuScope {
  std::vector<unsigned> devices{};
  std::set<unsigned> enforced{};  ///< These have only the budget free.
  bool knows_pids = false;        ///< NVML has been seen to name processes as this machine does.
};

struct Task {
  Launch launch{};
  TaskLimits limits{};
  GpuScope gpus{};
  /// The target is not to be launched: it is the supervisor's child already, and waits at the
  /// socket on its standard output.
  bool forked = false;
  /// The exit codes after which work that was left to other processes is waited for.
  std::set<int> ok_exit{0};
  bool timed = true;  ///< If not, a pause does not spoil it.
  Strings guarded_folders{};
  ShmemScope shmem{};
  /// If one is named, the supervisor makes it if it is new, and removes it if howbig dies.
  std::string temporary_folder{};
  std::string delegated_cgroup{};
};

/// Why a run was ended, or cannot count.
enum class StopCause {
  time,
  cpu,
  memory,
  gpu_memory,
  spend,
  backstop,
  idle,
  inferred_memory,  ///< Over that limit only with files that it was never seen to hold.
  machine_memory,
  crowded,  ///< Others took the machine's memory.
  crowded_gpu,
  disk,
  paused,
  suspend,
  cancelled,  ///< The supervisor leaves after it.
  launch
};

constexpr auto names_of(StopCause) {
  return std::array{"time",           "cpu",      "memory",      "gpu_memory",
                    "spend",          "backstop", "idle",        "inferred_memory",
                    "machine_memory", "crowded",  "crowded_gpu", "disk",
                    "paused",         "suspend",  "cancelled",   "launch"};
}

/// Whether NVML named the tree's processes, or gave only the devices' totals.
enum class GpuAccounting { process, device };

constexpr auto names_of(GpuAccounting) { return std::array{"process", "device"}; }

struct Measurement {
  double seconds = 0;
  double cpu_seconds = 0;
  double bytes = 0;  ///< The peak, or while it is `running` the latest reading.
  std::optional<double> gpu_bytes{};
  std::optional<GpuAccounting> gpu_accounting{};
  std::set<unsigned> gpus_used{};
  std::optional<int> exit_code{};
  std::optional<int> signal{};
  bool leftover_crashed = false;  ///< The signal is not that of the first process.
  int leftovers = 0;
  /// A process was stopped, whether by another of the tree or from outside.
  bool partly_stopped = false;
  std::optional<StopCause> stopped_by{};
  std::string error{};   ///< Why the launch failed.
  bool running = false;  ///< Another will follow.
};

/// An absence that no signal explains counts from this length, since every machine has hiccups.
inline constexpr double kShortestAbsence = 0.2;

/// Whether so much time, lost through either process, spoils a run of this length.
inline bool spoils(double lost_seconds, double run_seconds) {
  constexpr double kHarmlessShare = 0.01;
  return lost_seconds > std::max(kShortestAbsence, kHarmlessShare * run_seconds);
}

}  // namespace howbig
