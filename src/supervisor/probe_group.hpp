// Hard enforcement of one run's memory limit, in a cgroup below the one delegated to howbig.
#pragma once

#include "base/files.hpp"

namespace howbig {

class ProbeGroup {
 public:
  ProbeGroup(const fs::path& delegated, double memory_limit);
  ~ProbeGroup();
  ProbeGroup(const ProbeGroup&) = delete;
  ProbeGroup& operator=(const ProbeGroup&) = delete;

  const fs::path& folder() const { return folder_; }
  void kill() const;
  /// Whether the kernel killed a member because of this group's own limit.
  bool hit_limit() const;

 private:
  fs::path folder_;
};

}  // namespace howbig
