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

std::uint64_t mark_of_folder(const Descriptor& folder, std::string_view node) {
  struct stat status{};
  if (::fstat(folder.get(), &status) != 0) refuse_errno("cannot open the record's folder");
  // Two machines may share a TMPDIR, and number their disks alike.
  const std::string identity =
      fmt::format("{} {} {}{}", status.st_dev, status.st_ino,
                  read_file("/proc/sys/kernel/random/boot_id").value_or(""), node);
  return kLeastMark + std::hash<std::string>{}(identity) % kLeastMark;
}

// A socket's path has 107 bytes at most, and Python's multiprocessing adds 32 to TMPDIR.
constexpr std::size_t kLongestTemporaryPath = 75;
constexpr std::size_t kMarkLetters = 6;
constexpr std::size_t kRandomLetters = 4;

std::string letters_of(std::uint64_t number, std::size_t count) {
  constexpr std::string_view kLetters =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  std::string letters;
  for (; letters.size() < count; number /= kLetters.size()) {
    letters += kLetters[number % kLetters.size()];
  }
  return letters;
}

fs::path temporary_root_for(const std::string& prefix) {
  const auto usable = [](const char* path) {
    return path != nullptr && is_folder(path) && ::access(path, W_OK | X_OK) == 0;
  };
  const char* chosen = std::getenv("TMPDIR");
  if (!usable(chosen)) return "/tmp";
  const std::size_t length = (full_path(chosen) / prefix).native().size() + kRandomLetters;
  return length > kLongestTemporaryPath && usable("/tmp") ? "/tmp" : full_path(chosen);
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

Remains::Remains(const fs::path& record, std::string_view node)
    : record_(open_file(record, O_PATH)),
      mark_(mark_of_folder(record_, node)),
      folder_prefix_(kTemporaryPrefix + letters_of(mark_, kMarkLetters)),
      temporary_root_(temporary_root_for(folder_prefix_)) {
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

fs::path Remains::name_temporary_folder() const {
  static std::random_device random;
  return temporary_root_ / (folder_prefix_ + letters_of(random(), kRandomLetters));
}

void Remains::remove_temporary_folders() const {
  for_each_name(temporary_root_, [&](int folder, const char* name) {
    struct stat status{};
    if (std::string_view(name).starts_with(folder_prefix_) &&
        ::fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(status.st_mode) &&
        status.st_uid == ::geteuid()) {
      remove_tree(temporary_root_ / name);
    }
  });
}

}  // namespace howbig
