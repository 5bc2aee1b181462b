#include "supervisor/probe_group.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cmath>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"

namespace howbig {

ProbeGroup::ProbeGroup(const fs::path& delegated, double memory_limit)
    : folder_(delegated / fmt::format("probe-{}", ::getpid())) {
  if (::mkdir(folder_.c_str(), 0755) != 0) refuse_errno("cannot create {}", folder_.string());
  if (!std::isfinite(memory_limit)) return;
  // The kernel also charges page tables and buffers, which the reported figure leaves out. The
  // margin keeps a run that fits by that figure from being killed by this one.
  constexpr double kMarginFactor = 1.02;
  constexpr double kMarginBytes = 8 << 20;
  const double hard_limit = kMarginFactor * memory_limit + kMarginBytes;
  tell_cgroup(folder_ / "memory.max", fmt::format("{:.0f}", hard_limit));
  tell_cgroup(folder_ / "memory.swap.max", "0");
  tell_cgroup(folder_ / "memory.oom.group", "1");
}

ProbeGroup::~ProbeGroup() { ::rmdir(folder_.c_str()); }

void ProbeGroup::kill() const { tell_cgroup(folder_ / "cgroup.kill", "1"); }

bool ProbeGroup::hit_limit() const {
  const std::string events = read_file(folder_ / "memory.events").value_or("");
  return number_field(events, "oom") > 0 && number_field(events, "oom_kill") > 0;
}

}  // namespace howbig
