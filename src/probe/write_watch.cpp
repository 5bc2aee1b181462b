#include "probe/write_watch.hpp"

#include <sys/inotify.h>
#include <unistd.h>

#include <cstring>

#include "record/journal.hpp"

namespace howbig {
namespace {

constexpr std::size_t kMostFolders = 300;
constexpr std::size_t kMostFiles = 300;

// A folder that was made stands for what is in it, unless it has gone again.
void add_written(std::set<fs::path>& files, const fs::path& path) {
  if (files.size() == kMostFiles) return;
  if (is_link(path) || !is_folder(path)) {
    files.insert(path);
    return;
  }
  for (const fs::path& inside : list_folder(path)) add_written(files, inside);
}

}  // namespace

WriteWatch::WriteWatch(const Order& order, const Bindings& bindings)
    : events_(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK)), origin_(order.request.directory) {
  if (!events_) refuse_errno("cannot see which files the target writes, as --jobs must");
  if (!mentions_scratch(order.cwd)) add_tree(order.working_directory(bindings));
  add_tree(origin_);
  if (!order.workers.slurm) add("/tmp");  // A node's is its own.
}

void WriteWatch::add(const fs::path& folder) {
  const int watch = ::inotify_add_watch(events_.get(), folder.c_str(),
                                        IN_CREATE | IN_MODIFY | IN_CLOSE_WRITE | IN_MOVED_TO);
  if (watch >= 0) folders_[watch] = folder;
}

void WriteWatch::add_tree(const fs::path& root) {
  std::vector<fs::path> found{root};
  for (std::size_t next = 0; next < std::min(found.size(), kMostFolders); ++next) {
    const fs::path folder = found[next];
    if (next > 0 && is_file(journal_path(folder))) continue;
    add(folder);
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder, ignored)) {
      if (entry.is_directory(ignored) && entry.path().filename() != ".git") found.push_back(entry);
    }
  }
}

// A log that someone holds open, such as that of howbig's own output, is never closed meanwhile.
Strings WriteWatch::files() const {
  std::map<fs::path, std::uint32_t> happened;
  std::array<char, 1 << 16> buffer;
  for (ssize_t size = 0; (size = ::read(events_.get(), buffer.data(), buffer.size())) > 0;) {
    for (const char* at = buffer.data(); at < buffer.data() + size;) {
      inotify_event event{};
      std::memcpy(&event, at, sizeof event);
      at += sizeof event;
      if (event.len > 0) happened[folders_.at(event.wd) / at] |= event.mask;
      at += event.len;
    }
  }
  std::set<fs::path> written;
  for (const auto& [path, mask] : happened) {
    const auto has = [mask = mask](std::uint32_t events) { return (mask & events) != 0; };
    if (has(IN_MOVED_TO | IN_ISDIR) || (has(IN_CLOSE_WRITE) && has(IN_CREATE | IN_MODIFY))) {
      add_written(written, path);
    }
  }
  Strings names;
  for (const fs::path& path : written) {
    const fs::path relative = path.lexically_relative(origin_);
    names.push_back(*relative.begin() == ".." ? path : relative);
  }
  return names;
}

}  // namespace howbig
