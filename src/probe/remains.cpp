#include "probe/remains.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <random>

#include "base/error.hpp"
#include "base/folders.hpp"
#include "base/process_tree.hpp"
#include "base/spawn.hpp"

namespace howbig {
namespace {

// Far above any limit that someone would set, and below "unlimited".
constexpr std::uint64_t kLeastMark = std::uint64_t{1} << 62;

std::uint64_t mark_of_folder(const Descriptor& folder) {
  struct stat status {};
  if (::fstat(folder.get(), &status) != 0) refuse_errno("cannot open the record's folder");
  // Two machines may share a TMPDIR, and number their disks alike.
  const std::string identity =
      fmt::format("{} {} {}", status.st_dev, status.st_ino,
                  read_file("/proc/sys/kernel/random/boot_id").value_or(""));
  return kLeastMark + std::hash<std::string>{}(identity) % kLeastMark;
}

fs::path users_temporary_root() {
  const char* chosen = std::getenv("TMPDIR");
  const bool usable = chosen != nullptr && is_folder(chosen) && ::access(chosen, W_OK | X_OK) == 0;
  return usable ? full_path(chosen) : "/tmp";
}

bool kill_if_marked(pid_t pid, std::uint64_t mark) {
  if (pid == ::getpid() || mark_of(pid) != mark) return false;
  // From Linux 5.1 this names the very process, even if its id passes to another.
  const Descriptor process = open_file(fmt::format("/proc/{}", pid), O_RDONLY | O_DIRECTORY);
  if (!is_alive(pid) || mark_of(pid) != mark) return false;
#ifdef SYS_pidfd_send_signal
  if (::syscall(SYS_pidfd_send_signal, process.get(), SIGKILL, nullptr, 0) == 0) return true;
  if (errno == ESRCH) return true;
#endif
  return ::kill(pid, SIGKILL) == 0;
}

}  // namespace

Remains::Remains(const fs::path& record)
    : record_(open_file(record, O_PATH)),
      mark_(mark_of_folder(record_)),
      temporary_root_(users_temporary_root()) {
  kill_marked();
  remove_temporary_folders();
}

void Remains::kill_marked() const {
  keep_killing([&] {
    bool found = false;
    for (const pid_t pid : all_processes()) found = kill_if_marked(pid, mark_) || found;
    return found;
  });
}

std::string Remains::folder_prefix() const {
  return fmt::format("hb-{:010x}", mark_ & 0xFF'FFFF'FFFF);
}

fs::path Remains::name_temporary_folder() const {
  static std::random_device random;
  return temporary_root_ / fmt::format("{}{:08x}", folder_prefix(), random());
}

void Remains::remove_temporary_folders() const {
  const std::string prefix = folder_prefix();
  for_each_name(temporary_root_, [&](int folder, const char* name) {
    struct stat status {};
    if (std::string_view(name).starts_with(prefix) &&
        ::fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(status.st_mode) &&
        status.st_uid == ::geteuid()) {
      remove_tree(temporary_root_ / name);
    }
  });
}

}  // namespace howbig
