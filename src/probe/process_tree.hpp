// The descendants of this process, read from /proc.
#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

struct rusage;

namespace howbig {

struct ProcessUsage {
  pid_t pid = 0;
  pid_t parent = 0;
  bool zombie = false;
  double cpu_seconds = 0;  ///< Its own, and that of the children it has waited for.
  double page_faults = 0;
  double resident_bytes = 0;
  double file_bytes = 0;  ///< The resident pages that are mapped from files.
};

/// Parents come before their children.
std::vector<ProcessUsage> descendants();

/// Its pages other than those of files, each divided by the number of processes that share it.
/// This takes the kernel about 10 ms a GiB.
double proportional_bytes(const ProcessUsage& process);

using OnReaped = std::function<void(pid_t pid, int status, const rusage& usage)>;

/// Collects the children that have ended. False once there are none left at all.
bool reap_children(const OnReaped& on_reaped);

/// Kills and collects every descendant. Orphans stay in reach only of a child subreaper.
void kill_descendants(const OnReaped& on_reaped);

}  // namespace howbig
