// How much memory and disk this process may really use.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string_view>
#include <vector>

#include "base/files.hpp"

namespace howbig {

double page_bytes();

/// A line of /proc/meminfo, in bytes.
std::optional<double> meminfo(std::string_view key);

/// A process's cgroup and those above it, innermost first: in the version 1 hierarchy of
/// `controller` if there is one, otherwise in the unified hierarchy. Process 0 is this one.
std::vector<fs::path> cgroup_chain(std::string_view controller, pid_t pid = 0);

/// Writes to one of a cgroup's files. False on failure, with errno set.
bool tell_cgroup(const fs::path& file, std::string_view value);

/// Whether the process is in a frozen cgroup, of either version.
bool is_frozen(pid_t pid);

class MemorySupply {
 public:
  MemorySupply();
  /// The tightest limit of the cgroups around this process, if it is below the machine's RAM.
  std::optional<double> cgroup_limit() const;
  /// The machine's RAM, or that limit.
  double total() const { return cgroup_limit().value_or(ram_); }
  /// What could be taken now without swapping or meeting a limit, less a reserve for the system.
  double available() const;

 private:
  struct LimitedGroup {
    fs::path folder;
    double limit;
  };
  double ram_;
  std::vector<LimitedGroup> groups_;
};

/// Whether the file system of `folder` is down to the reserve that keeps a record writable.
bool disk_nearly_full(const fs::path& folder);
/// Whether it has so little room that any write may fail.
bool disk_full(const fs::path& folder);

}  // namespace howbig
