// The descendants of this process, read from /proc.
#pragma once

#include <sys/types.h>

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

struct rusage;

namespace howbig {

struct ProcessUsage {
  pid_t pid = 0;
  pid_t parent = 0;
  pid_t thread = 0;  ///< One that still runs. Once the first has ended, /proc/PID shows no memory.
  int threads = 0;
  bool zombie = false;
  bool stopped = false;  ///< By a signal, not by a debugger.
  bool ignores_sigchld = false;
  double born = 0;  ///< Tells it from an earlier process with the same id.
  double cpu_seconds = 0;
  double waited_cpu_seconds = 0;  ///< Of the children that it has waited for.
  double page_faults = 0;
  double waited_page_faults = 0;
  double resident_bytes = 0;  ///< With hugetlb pages.
  double high_water_bytes = 0;
  double file_bytes = 0;   ///< The resident pages that are mapped from a disk.
  double shmem_bytes = 0;  ///< Those that may be mapped from a file that lives in memory.
};

using ProcessTree = std::vector<ProcessUsage>;

/// Parents come before their children. The `spared` are left out, with all below them.
ProcessTree descendants(const std::set<pid_t>& spared = {});

/// Empty if it cannot be read.
std::string proc_file(pid_t pid, std::string_view name);
std::vector<pid_t> all_processes();
bool is_alive(pid_t pid);
/// Whether it is alive, and neither this process nor a descendant.
bool is_stranger(pid_t pid);
/// Whether any of its threads runs, or waits for a CPU or a disk.
bool is_active(const ProcessUsage& process);

double cpu_seconds_of(const rusage& usage);

using OnReaped = std::function<void(pid_t pid, int status, const rusage& usage)>;

/// Collects the children that have ended, and tells of those that were stopped or continued. False
/// once there are none left at all.
bool reap_children(const OnReaped& on_reaped, const std::function<void()>& on_stopped = {});

/// Calls `kill_some` until it finds nothing left to kill, or patience runs out.
void keep_killing(const std::function<bool()>& kill_some);

/// Kills and collects every descendant. Orphans stay in reach only of a child subreaper.
void kill_descendants(const OnReaped& on_reaped);
void kill_descendants_except(const std::set<pid_t>& spared);

}  // namespace howbig
