#include "probe/delegation.hpp"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/machine.hpp"
#include "base/text.hpp"

namespace howbig {
namespace {

// A group with processes of its own cannot hand controllers down, so howbig moves into this leaf.
constexpr const char* kOwnLeaf = "howbig";

// Root can write to every cgroup, so for root only systemd's explicit mark counts.
bool is_delegated(const fs::path& folder) {
  struct stat status{};
  if (::stat(folder.c_str(), &status) != 0 || status.st_uid != ::geteuid()) return false;
  return status.st_uid != 0 || ::getxattr(folder.c_str(), "trusted.delegate", nullptr, 0) > 0 ||
         ::getxattr(folder.c_str(), "user.delegate", nullptr, 0) > 0;
}

void put_back(const fs::path& folder) {
  tell_cgroup(folder / "cgroup.subtree_control", "-memory");
  tell_cgroup(folder / "cgroup.procs", "0");
  ::rmdir((folder / kOwnLeaf).c_str());
}

}  // namespace

Delegation::Delegation() {
  const std::vector<fs::path> chain = cgroup_chain("memory");
  if (chain.empty()) return;
  const fs::path& folder = chain.front();
  if (!read_file(folder / "cgroup.controllers").value_or("").contains("memory") ||
      !is_delegated(folder) ||
      read_file(folder / "cgroup.procs") != std::to_string(::getpid()) + "\n") {
    return;
  }
  ::mkdir((folder / kOwnLeaf).c_str(), 0755);
  if (tell_cgroup(folder / kOwnLeaf / "cgroup.procs", "0") &&
      tell_cgroup(folder / "cgroup.subtree_control", "+memory")) {
    folder_ = folder;
  } else {
    put_back(folder);
  }
}

Delegation::~Delegation() {
  if (!folder_.empty()) put_back(folder_);
}

}  // namespace howbig
