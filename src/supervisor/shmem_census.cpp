#include "supervisor/shmem_census.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <deque>

#include <fmt/format.h>

#include "base/folders.hpp"

namespace howbig {
namespace {

// About 10 ms of searching.
constexpr off_t kMostEntries = 5000;
// What a tmpfs adds to the size of a folder for each entry.
constexpr off_t kEntryBytes = 20;
constexpr double kStatBlockBytes = 512;

std::optional<bool> is_in_memory(const char* path) {
  struct statfs system{};
  if (::statfs(path, &system) != 0) return {};
  const auto type = static_cast<std::uint32_t>(system.f_type);
  return type == TMPFS_MAGIC || type == HUGETLBFS_MAGIC;
}

}  // namespace

Sighting sighting_of(const struct stat& status, std::string path) {
  return {.id = {status.st_dev, status.st_ino},
          .bytes = static_cast<double>(status.st_blocks) * kStatBlockBytes,
          .length = static_cast<double>(status.st_size),
          .modified_at = static_cast<double>(status.st_mtim.tv_sec) +
                         static_cast<double>(status.st_mtim.tv_nsec) * 1e-9,
          .owner = status.st_uid,
          .named = status.st_nlink > 0,
          .path = std::move(path)};
}

std::optional<Sighting> sight(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  return sighting_of(status, path);
}

bool ShmemCensus::lives_in_memory(const Sighting& file) {
  if (const auto known = in_memory_.find(file.id.device); known != in_memory_.end()) {
    return known->second;
  }
  const auto answer = is_in_memory(file.path.c_str());
  // The descriptor may have been closed, and its number given to another file.
  const auto again = sight(file.path);
  if (!answer || !again || again->id != file.id) return false;
  return in_memory_[file.id.device] = *answer;
}

void ShmemCensus::in_folder(const fs::path& root, const OnSighting& on_sighting) {
  const auto [known, first] = roots_.try_emplace(root);
  if (first) known->second = is_in_memory(root.c_str()).value_or(false);
  if (!known->second) return;
  off_t entries = 0;
  std::optional<dev_t> device;
  for (std::deque<std::string> folders{root}; !folders.empty(); folders.pop_front()) {
    const std::string& folder = folders.front();
    struct stat status{};
    if (::stat(folder.c_str(), &status) != 0) continue;
    if (!device) device = status.st_dev;
    if (status.st_dev != device) continue;
    if (first) {
      const off_t with_these = entries + status.st_size / kEntryBytes;
      if (with_these > kMostEntries) too_large_.insert(folder);
      if (with_these <= kMostEntries) entries = with_these;
    }
    if (too_large_.contains(folder)) continue;
    for_each_name(folder, [&](int at, const char* name) {
      if (::fstatat(at, name, &status, AT_SYMLINK_NOFOLLOW) != 0) return;
      if (S_ISDIR(status.st_mode)) folders.push_back(folder + "/" + name);
      if (S_ISREG(status.st_mode)) on_sighting(sighting_of(status, folder + "/" + name));
    });
  }
}

void ShmemCensus::open_in(pid_t thread, const OnSighting& on_sighting) {
  const std::string folder = fmt::format("/proc/{}/fd/", thread);
  for_each_name(folder, [&](int at, const char* name) {
    // A plain stat would make a network file system write out what the target has buffered.
    struct statx brief{};
    if (::statx(at, name, AT_STATX_DONT_SYNC, STATX_TYPE, &brief) == 0) {
      const auto known = in_memory_.find(makedev(brief.stx_dev_major, brief.stx_dev_minor));
      if (!S_ISREG(brief.stx_mode) || (known != in_memory_.end() && !known->second)) return;
    }
    auto file = sight(folder + name);
    if (!file || !lives_in_memory(*file)) return;
    // The link's own mode says how the file was opened.
    struct stat link{};
    ::fstatat(at, name, &link, AT_SYMLINK_NOFOLLOW);
    file->writable = (link.st_mode & S_IWUSR) != 0;
    on_sighting(*file);
  });
}

void ShmemCensus::segments(const OnSighting& on_sighting) {
  enum Column { kId = 1, kCreator = 4, kCreatorsUser = 9, kResident = 14 };
  const std::string table = read_file("/proc/sysvipc/shm").value_or("");
  for (const std::string_view line : split(table, "\n")) {
    const auto cells = split(line, " ");
    if (cells.size() <= kResident || !to_integer(cells[kId])) continue;
    const auto at = [&](Column column) { return to_integer(cells[column]).value_or(0); };
    on_sighting({.id = {kSegmentDevice, static_cast<std::uint64_t>(at(kId))},
                 .bytes = static_cast<double>(at(kResident)),
                 .length = static_cast<double>(at(kResident)),
                 .owner = static_cast<uid_t>(at(kCreatorsUser)),
                 .creator = static_cast<pid_t>(at(kCreator))});
  }
}

}  // namespace howbig
