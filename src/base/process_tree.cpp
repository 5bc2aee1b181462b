#include "base/process_tree.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <map>
#include <optional>

#include <fmt/format.h>

#include "base/clock.hpp"
#include "base/files.hpp"
#include "base/folders.hpp"
#include "base/text.hpp"

namespace howbig {
namespace {

pid_t to_pid(std::string_view text) { return static_cast<pid_t>(to_integer(text).value_or(0)); }

// From field 3, the state, on. The name before it may hold anything, even ") R 1".
std::vector<std::string_view> stat_fields(std::string_view stat) {
  return split(stat.substr(stat.rfind(')') + 1), " ");
}

std::optional<ProcessUsage> read_stat(pid_t pid) {
  static const auto kTicks = static_cast<double>(::sysconf(_SC_CLK_TCK));
  const std::string text = proc_file(pid, "stat");
  const auto fields = stat_fields(text);
  if (fields.size() < 31) return {};
  const auto at = [&](std::size_t number) { return to_number(fields[number - 3]).value_or(0); };
  return ProcessUsage{
      .pid = pid,
      .parent = static_cast<pid_t>(at(4)),
      .thread = pid,
      .threads = static_cast<int>(at(20)),
      .zombie = (fields[0] == "Z" || fields[0] == "X") && at(20) <= 1,
      .ignores_sigchld = (static_cast<std::uint64_t>(at(33)) & (1U << (SIGCHLD - 1))) != 0,
      .born = at(22),
      .cpu_seconds = (at(14) + at(15)) / kTicks,
      .waited_cpu_seconds = (at(16) + at(17)) / kTicks,
      .page_faults = at(10),
      .waited_page_faults = at(11)};
}

std::vector<fs::path> tasks_of(pid_t pid, int threads) {
  const fs::path tasks = fmt::format("/proc/{}/task", pid);
  return threads > 1 ? list_folder(tasks) : std::vector{tasks / std::to_string(pid)};
}

// Asks every thread, since the first may have ended while the others run on.
void read_status(ProcessUsage& process, const std::vector<fs::path>& tasks) {
  for (const fs::path& task : tasks) {
    const std::string status = read_file(task / "status").value_or("");
    const auto resident = number_field(status, "VmRSS");
    if (!resident) continue;
    const double huge = number_field(status, "HugetlbPages").value_or(0);
    process.thread = to_pid(task.filename().native());
    process.stopped = field(status, "State").value_or("").starts_with("T (stopped)");
    process.resident_bytes = (*resident + huge) * 1024;
    process.high_water_bytes = number_field(status, "VmHWM").value_or(0) * 1024;
    // Before Linux 4.5 the kinds are not told apart.
    process.file_bytes = number_field(status, "RssFile").value_or(0) * 1024;
    process.shmem_bytes = (number_field(status, "RssShmem").value_or(*resident) + huge) * 1024;
    return;
  }
}

// /proc rounds down to 10 ms, which may be all that a worker uses.
void read_cpu_clock(ProcessUsage& process) {
  clockid_t clock = 0;
  if (::clock_getcpuclockid(process.pid, &clock) != 0) return;
  process.cpu_seconds = std::max(process.cpu_seconds, now(clock));
}

// Finds children in each thread's list or, on kernels built without those, by one pass over /proc.
class Family {
 public:
  Family() {
    static const bool kListed = is_file(fmt::format("/proc/self/task/{}/children", ::getpid()));
    listed_ = kListed;
    if (listed_) return;
    for (const pid_t pid : all_processes()) {
      if (const auto process = read_stat(pid)) by_parent_[process->parent].push_back(pid);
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

ProcessTree descendants(const std::set<pid_t>& spared) {
  Family family;
  ProcessTree found;
  std::vector<pid_t> queue = family.children(::getpid(), tasks_of(::getpid(), 1));
  std::set<pid_t> queued(queue.begin(), queue.end());
  for (std::size_t next = 0; next < queue.size(); ++next) {
    auto process = spared.contains(queue[next]) ? std::nullopt : read_stat(queue[next]);
    if (!process) continue;
    const auto tasks = tasks_of(process->pid, process->threads);
    read_status(*process, tasks);
    read_cpu_clock(*process);
    found.push_back(*process);
    for (const pid_t child : family.children(process->pid, tasks)) {
      // One that changes parents during the walk is listed twice.
      if (queued.insert(child).second) queue.push_back(child);
    }
  }
  return found;
}

std::string proc_file(pid_t pid, std::string_view name) {
  return read_file(fmt::format("/proc/{}/{}", pid, name)).value_or("");
}

std::vector<pid_t> all_processes() {
  std::vector<pid_t> pids;
  for_each_name("/proc", [&](int /*folder*/, const char* name) {
    if (const pid_t pid = to_pid(name); pid > 0) pids.push_back(pid);
  });
  return pids;
}

bool is_alive(pid_t pid) {
  const auto process = read_stat(pid);
  return process && !process->zombie;
}

bool is_stranger(pid_t pid) {
  while (pid != ::getpid()) {
    const auto process = read_stat(pid);
    if (!process) return false;
    if (process->parent <= 1 && process->parent != ::getpid()) return true;
    pid = process->parent;
  }
  return false;
}

bool is_active(const ProcessUsage& process) {
  return std::ranges::any_of(tasks_of(process.pid, process.threads), [](const fs::path& task) {
    const std::string stat = read_file(task / "stat").value_or("");
    const auto fields = stat_fields(stat);
    return !fields.empty() && (fields[0] == "R" || fields[0] == "D");
  });
}

double cpu_seconds_of(const rusage& usage) {
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

bool reap_children(const OnReaped& on_reaped, const std::function<void()>& on_stopped) {
  const int options = WNOHANG | __WALL | (on_stopped ? WUNTRACED | WCONTINUED : 0);
  for (;;) {
    int status = 0;
    rusage usage{};
    const pid_t pid = ::wait4(-1, &status, options, &usage);
    if (pid <= 0) return pid == 0;
    if (WIFEXITED(status) || WIFSIGNALED(status)) {
      on_reaped(pid, status, usage);
    } else if (on_stopped) {
      on_stopped();
    }
  }
}

void keep_killing(const std::function<bool()>& kill_some) {
  // Freeing a terabyte takes a while; a process stuck in a driver, or another user's, never ends.
  constexpr double kPatience = 120;
  const double start = now();
  while (kill_some() && now() < start + kPatience) {
    wait_for({}, std::clamp((now() - start) / 10, 0.0002, 0.02));
  }
}

void kill_descendants(const OnReaped& on_reaped) {
  keep_killing([&] {
    if (!reap_children(on_reaped)) return false;
    for (const ProcessUsage& process : descendants()) ::kill(process.pid, SIGKILL);
    return true;
  });
}

void kill_descendants_except(const std::set<pid_t>& spared) {
  keep_killing([&] {
    const ProcessTree tree = descendants(spared);
    for (const ProcessUsage& process : tree) {
      ::kill(process.pid, SIGKILL);
      ::waitpid(process.pid, nullptr, WNOHANG | __WALL);
    }
    return !tree.empty();
  });
}

}  // namespace howbig
