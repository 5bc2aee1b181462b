// Hard enforcement through cgroup v2, used only where a cgroup has been delegated to howbig.
#pragma once

#include <memory>
#include <string>

#include "base/files.hpp"

namespace howbig {

/// This process's cgroup, rearranged to hold one child group a probe, and put back afterwards.
class Delegation {
 public:
  /// Null unless the cgroup is the user's to manage, has the memory controller, and holds no
  /// process but this one.
  static std::unique_ptr<Delegation> claim();
  explicit Delegation(fs::path folder) : folder_(std::move(folder)) {}
  ~Delegation();
  Delegation(const Delegation&) = delete;
  Delegation& operator=(const Delegation&) = delete;

  const fs::path& folder() const { return folder_; }

 private:
  fs::path folder_;
};

/// The cgroup of one probe.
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
