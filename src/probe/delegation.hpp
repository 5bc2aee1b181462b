// Makes room for one cgroup a probe, where a cgroup v2 has been delegated to howbig.
#pragma once

#include "base/files.hpp"

namespace howbig {

/// Rearranges this process's cgroup, and puts it back afterwards.
class Delegation {
 public:
  Delegation();
  ~Delegation();
  Delegation(const Delegation&) = delete;
  Delegation& operator=(const Delegation&) = delete;

  /// Empty unless the cgroup is the user's to manage, has the memory controller, and held no
  /// process but this one.
  const fs::path& folder() const { return folder_; }

 private:
  fs::path folder_;
};

}  // namespace howbig
