#include "probe/write_watch.hpp"

#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "base/clock.hpp"
#include "probe/remains.hpp"
#include "record/journal.hpp"

namespace howbig {
namespace {

constexpr std::size_t kMostFolders = 300;
constexpr double kClockSkew = 60;  // Between this machine and a file server.

bool is_howbigs(const fs::path& folder) {
  return folder.filename().native().starts_with(kTemporaryPrefix) ||
         folder.filename() == "howbig-runs" || is_file(journal_path(folder));
}

}  // namespace

WriteWatch::WriteWatch(const Order& order)
    : order_(order),
      events_(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK)),
      origin_(order.request.directory),
      began_(now(CLOCK_REALTIME)) {
  if (!events_) refuse_errno("cannot see which files the target writes, as --jobs must");
  add_tree(origin_);
  if (order.workers.slurm) return;
  add("/tmp");
  add("/dev/shm");
}

void WriteWatch::follow(const Bindings& bindings) {
  if (!mentions_scratch(order_.cwd)) add_tree(order_.working_directory(bindings));
}

// To hear of every write() would slow the target. And a log that someone holds open, such as that
// of howbig's own output, is never closed meanwhile.
void WriteWatch::add(const fs::path& folder) {
  const int watch =
      ::inotify_add_watch(events_.get(), folder.c_str(), IN_CREATE | IN_CLOSE_WRITE | IN_MOVED_TO);
  if (watch >= 0) folders_[watch] = folder;
}

void WriteWatch::add_tree(const fs::path& root) {
  if (!roots_.insert(root).second) return;
  std::vector<fs::path> found{root};
  for (std::size_t next = 0; next < std::min(found.size(), kMostFolders); ++next) {
    const fs::path folder = found[next];
    if (next > 0 && is_howbigs(folder)) continue;
    add(folder);
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder, ignored)) {
      if (entry.is_directory(ignored) && entry.path().filename() != ".git") found.push_back(entry);
    }
  }
}

// A folder that was made stands for what is in it, unless it has gone again.
void WriteWatch::note(const fs::path& path, std::set<std::string>& files) {
  struct stat status{};
  const bool exists = ::lstat(path.c_str(), &status) == 0;
  if (is_howbigs(path) ||
      (exists && status.st_uid != ::geteuid() && path.parent_path() == "/tmp")) {
    return;
  }
  if (exists && S_ISDIR(status.st_mode)) {
    if (folders_.size() < 4 * kMostFolders) add(path);
    for (const fs::path& inside : list_folder(path)) note(inside, files);
    return;
  }
  // A database, say, may be opened for writing and only read.
  if (exists && static_cast<double>(status.st_ctime) < began_ - kClockSkew) return;
  const fs::path relative = path.lexically_relative(origin_);
  files.insert(*relative.begin() == ".." ? path : relative);
}

std::set<std::string> WriteWatch::take() {
  std::set<fs::path> paths;
  std::array<char, 1 << 14> buffer;
  for (ssize_t size = 0; (size = ::read(events_.get(), buffer.data(), buffer.size())) > 0;) {
    for (const char* at = buffer.data(); at < buffer.data() + size;) {
      inotify_event event{};
      std::memcpy(&event, at, sizeof event);
      at += sizeof event;
      if ((event.mask & IN_Q_OVERFLOW) != 0) paths.insert(origin_ / "...");
      // A file without a name is called # and a number.
      if (event.len > 0 && event.mask != IN_CREATE && *at != '#') {
        paths.insert(folders_.at(event.wd) / at);
      }
      if ((event.mask & IN_IGNORED) != 0) folders_.erase(event.wd);
      at += event.len;
    }
  }
  std::set<std::string> files;
  for (const fs::path& path : paths) {
    if (path.parent_path() == origin_ || !is_howbigs(path.parent_path())) note(path, files);
  }
  return files;
}

}  // namespace howbig
