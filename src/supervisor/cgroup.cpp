#include "supervisor/cgroup.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cmath>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"

namespace howbig {
namespace {

// A group with processes of its own cannot hand controllers down, so howbig moves into this leaf.
constexpr const char* kOwnLeaf = "howbig";

bool set(const fs::path& file, std::string_view value) {
  return write_all(open_file(file, O_WRONLY).get(), value);
}

// Root can write to every cgroup, so for root only systemd's explicit mark counts.
bool is_delegated(const fs::path& folder) {
  struct stat status {};
  if (::stat(folder.c_str(), &status) != 0 || status.st_uid != ::geteuid()) return false;
  return status.st_uid != 0 || ::getxattr(folder.c_str(), "trusted.delegate", nullptr, 0) > 0 ||
         ::getxattr(folder.c_str(), "user.delegate", nullptr, 0) > 0;
}

}  // namespace

std::unique_ptr<Delegation> Delegation::claim() {
  const std::vector<fs::path> chain = cgroup_chain("memory");
  if (chain.empty()) return nullptr;
  const fs::path& folder = chain.front();
  if (!contains(read_file(folder / "cgroup.controllers").value_or(""), "memory") ||
      !is_delegated(folder) ||
      read_file(folder / "cgroup.procs") != fmt::format("{}\n", ::getpid())) {
    return nullptr;
  }
  ::mkdir((folder / kOwnLeaf).c_str(), 0755);
  auto delegation = std::make_unique<Delegation>(folder);
  const bool ready = set(folder / kOwnLeaf / "cgroup.procs", "0") &&
                     set(folder / "cgroup.subtree_control", "+memory");
  return ready ? std::move(delegation) : nullptr;
}

Delegation::~Delegation() {
  set(folder_ / "cgroup.subtree_control", "-memory");
  set(folder_ / "cgroup.procs", "0");
  ::rmdir((folder_ / kOwnLeaf).c_str());
}

ProbeGroup::ProbeGroup(const fs::path& delegated, double memory_limit)
    : folder_(delegated / fmt::format("probe-{}", ::getpid())) {
  if (::mkdir(folder_.c_str(), 0755) != 0) refuse_errno("cannot create {}", folder_.string());
  if (!std::isfinite(memory_limit)) return;
  // The kernel also charges page tables and buffers, which the reported figure leaves out. The
  // margin keeps a run that fits by that figure from being killed by this one.
  const double hard_limit = 1.02 * memory_limit + (8 << 20);
  set(folder_ / "memory.max", fmt::format("{:.0f}", hard_limit));
  set(folder_ / "memory.swap.max", "0");
  set(folder_ / "memory.oom.group", "1");
}

ProbeGroup::~ProbeGroup() { ::rmdir(folder_.c_str()); }

void ProbeGroup::kill() const { set(folder_ / "cgroup.kill", "1"); }

bool ProbeGroup::hit_limit() const {
  const std::string events = read_file(folder_ / "memory.events").value_or("");
  return number_field(events, "oom") > 0 && number_field(events, "oom_kill") > 0;
}

}  // namespace howbig
