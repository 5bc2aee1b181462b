#include "probe/process_tree.hpp"

#include <linux/kcmp.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <map>

#include <fmt/format.h>

#include "base/clock.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace howbig {
namespace {

std::string proc_file(pid_t pid, std::string_view name) {
  return read_file(fmt::format("/proc/{}/{}", pid, name)).value_or("");
}

pid_t to_pid(std::string_view text) { return static_cast<pid_t>(to_integer(text).value_or(0)); }

struct Stat {
  ProcessUsage usage;
  int threads = 0;
};

std::optional<Stat> read_stat(pid_t pid) {
  static const auto kTicks = static_cast<double>(::sysconf(_SC_CLK_TCK));
  const std::string text = proc_file(pid, "stat");
  // The name, field 2, may hold anything, even ") R 1".
  const auto fields = split(std::string_view(text).substr(text.rfind(')') + 1), " ");
  if (fields.size() < 18) return {};
  const auto at = [&](std::size_t number) { return to_number(fields[number - 3]).value_or(0); };
  const auto threads = static_cast<int>(at(20));
  return Stat{{pid, static_cast<pid_t>(at(4)), fields[0] == "Z" && threads <= 1,
               (at(14) + at(15) + at(16) + at(17)) / kTicks, at(10)},
              threads};
}

std::vector<fs::path> tasks_of(pid_t pid, int threads) {
  const fs::path tasks = fmt::format("/proc/{}/task", pid);
  return threads > 1 ? list_folder(tasks) : std::vector{tasks / std::to_string(pid)};
}

// Asks every thread, since the first may have ended while the others run on.
void read_memory(ProcessUsage& usage, const std::vector<fs::path>& tasks) {
  for (const fs::path& task : tasks) {
    const std::string status = read_file(task / "status").value_or("");
    if (const auto resident = number_field(status, "VmRSS")) {
      usage.resident_bytes = *resident * 1024;
      usage.file_bytes = number_field(status, "RssFile").value_or(0) * 1024;
      return;
    }
  }
}

// Finds children in each thread's list or, on kernels built without those, by one pass over /proc.
class Family {
 public:
  Family() {
    static const bool kListed = is_file(fmt::format("/proc/self/task/{}/children", ::getpid()));
    listed_ = kListed;
    if (listed_) return;
    for (const fs::path& entry : list_folder("/proc")) {
      const pid_t pid = to_pid(entry.filename().native());
      if (const auto stat = pid > 0 ? read_stat(pid) : std::nullopt) {
        by_parent_[stat->usage.parent].push_back(pid);
      }
    }
  }

  std::vector<pid_t> children(pid_t pid, const std::vector<fs::path>& tasks) {
    if (!listed_) return by_parent_[pid];
    std::vector<pid_t> children;
    for (const fs::path& task : tasks) {
      const std::string list = read_file(task / "children").value_or("");
      for (const std::string_view child : split(list, " ")) children.push_back(to_pid(child));
    }
    return children;
  }

 private:
  bool listed_;
  std::map<pid_t, std::vector<pid_t>> by_parent_;
};

}  // namespace

std::vector<ProcessUsage> descendants() {
  Family family;
  std::vector<ProcessUsage> found;
  std::vector<pid_t> queue = family.children(::getpid(), tasks_of(::getpid(), 1));
  for (std::size_t next = 0; next < queue.size(); ++next) {
    auto stat = read_stat(queue[next]);
    if (!stat) continue;
    const auto tasks = tasks_of(stat->usage.pid, stat->threads);
    read_memory(stat->usage, tasks);
    found.push_back(stat->usage);
    for (const pid_t child : family.children(stat->usage.pid, tasks)) {
      // One that changes parents during the walk is listed twice.
      if (std::find(queue.begin(), queue.end(), child) == queue.end()) queue.push_back(child);
    }
  }
  return found;
}

double proportional_bytes(const ProcessUsage& process) {
  // Between vfork and exec a child shows all of its parent's memory as its own.
  if (::syscall(SYS_kcmp, process.pid, process.parent, KCMP_VM, 0, 0) == 0) return 0;
  static const char* const kFile = is_file("/proc/self/smaps_rollup") ? "smaps_rollup" : "smaps";
  const auto maps = read_file(fmt::format("/proc/{}/{}", process.pid, kFile));
  if (!maps) return errno == EACCES ? process.resident_bytes - process.file_bytes : 0;
  if (const auto anonymous = number_field(*maps, "Pss_Anon")) {
    return (*anonymous + number_field(*maps, "Pss_Shmem").value_or(0)) * 1024;
  }
  double kibibytes = 0;
  for (const std::string_view line : split(*maps, "\n")) {
    kibibytes += number_field(line, "Pss").value_or(0);
  }
  return std::max(0.0, kibibytes * 1024 - process.file_bytes);
}

bool reap_children(const OnReaped& on_reaped) {
  for (;;) {
    int status = 0;
    rusage usage{};
    const pid_t pid = ::wait4(-1, &status, WNOHANG | __WALL, &usage);
    if (pid <= 0) return pid == 0;
    on_reaped(pid, status, usage);
  }
}

void kill_descendants(const OnReaped& on_reaped) {
  // Freeing a terabyte takes a while; a process stuck in a driver, or another user's, never ends.
  constexpr double kPatience = 120;
  const double start = now();
  while (reap_children(on_reaped) && now() < start + kPatience) {
    for (const ProcessUsage& process : descendants()) ::kill(process.pid, SIGKILL);
    wait_for({}, std::clamp((now() - start) / 10, 0.0002, 0.02));
  }
}

}  // namespace howbig
