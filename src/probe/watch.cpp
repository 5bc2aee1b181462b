#include "probe/watch.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/clock.hpp"
#include "base/error.hpp"
#include "base/machine.hpp"
#include "probe/cgroup.hpp"
#include "probe/gpu_meter.hpp"
#include "probe/memory_meter.hpp"
#include "probe/process_tree.hpp"

namespace howbig {
namespace {

// Polls come often enough that memory taken at this rate cannot pass the limit unseen. While
// memory is not growing they also stay this many times their own cost apart.
constexpr double kFastestAllocation = 6e9;
constexpr double kThrift = 200;
constexpr double kShortestPause = 0.001;
constexpr double kLongestPause = 0.1;
constexpr double kGpuPause = 0.02;
constexpr double kGuardPeriod = 0.25;

double seconds_of(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
}

double time_suspended() { return now(CLOCK_BOOTTIME) - now(); }

double machine_oom_kills() {
  return number_field(read_file("/proc/vmstat").value_or(""), "oom_kill").value_or(0);
}

class Watch {
 public:
  Watch(const Task& task, int control, Signals& signals, const OnProgress& on_progress)
      : task_(task), control_(control), signals_(signals), on_progress_(on_progress) {}

  Measurement run() {
    Launch launch = task_.launch;
    if (!task_.gpus.empty()) gpu_.emplace(task_.gpus);
    if (!task_.delegated_cgroup.empty()) {
      launch.cgroup = group_.emplace(task_.delegated_cgroup, limit("memory")).folder();
    }
    start_ = now();
    target_ = spawn(launch);
    for (double pause = kShortestPause; wait(pause);) pause = poll();
    end_tree();
    judge_afterwards();
    return result_;
  }

 private:
  double limit(std::string_view name) const {
    const auto found = task_.limits.find(name);
    return found != task_.limits.end() ? found->second : HUGE_VAL;
  }

  void stop_if(bool condition, const char* reason) {
    if (condition && result_.stopped_by.empty()) result_.stopped_by = reason;
  }

  void reaped(pid_t pid, int status, const rusage& usage) {
    reaped_cpu_ += seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    memory_.note_high_water(static_cast<double>(usage.ru_maxrss) * 1024);
    if (pid != target_) return;
    ended_ = true;
    if (!result_.stopped_by.empty()) return;
    result_.seconds = now() - start_;
    if (WIFEXITED(status)) result_.exit_code = WEXITSTATUS(status);
    if (WIFSIGNALED(status)) result_.signal = WTERMSIG(status);
  }

  // Sleeps until the next poll is due. False once the run is over.
  bool wait(double pause) {
    const double deadline = std::min({limit("time"), limit("spend"), limit("backstop")});
    const double due = std::min(now() - start_ + pause, deadline);
    std::array<pollfd, 2> events{{{signals_.descriptor(), POLLIN, 0}, {control_, POLLIN, 0}}};
    while (result_.stopped_by.empty()) {
      wait_for(events, due - (now() - start_));
      stop_if(signals_.stop() || events[1].revents != 0, "cancelled");
      reap_children(on_reaped_);
      if (!ended_) result_.seconds = now() - start_;
      stop_if(result_.seconds >= limit("time"), "time");
      if (ended_) break;
      for (const char* name : {"spend", "backstop"}) stop_if(result_.seconds >= limit(name), name);
      if (result_.seconds >= due) break;
    }
    return !ended_ && result_.stopped_by.empty();
  }

  // Measures the tree, and returns how long the next poll can wait.
  double poll() {
    const std::vector<ProcessUsage> tree = descendants();
    double cpu = reaped_cpu_;
    for (const ProcessUsage& process : tree) cpu += process.cpu_seconds;
    if (cpu > result_.cpu_seconds) busy_at_ = result_.seconds;
    result_.cpu_seconds = std::max(result_.cpu_seconds, cpu);
    const double before = memory_.current();
    memory_.sample(tree);
    if (memory_.current() > before + (256 << 10)) grew_at_ = result_.seconds;
    if (gpu_) gpu_->sample(tree);

    check_limits();
    stop_if(result_.seconds - busy_at_ > limit("idle"), "idle");
    if (result_.seconds >= guarded_at_ + kGuardPeriod || memory_.current() > ceiling_) guard();
    return next_pause();
  }

  void check_limits() {
    result_.bytes = memory_.peak();
    if (gpu_) {
      result_.gpu_bytes = gpu_->peak();
      result_.gpu_accounting = gpu_->by_process() ? "process" : "device";
    }
    stop_if(result_.bytes > limit("memory"), "memory");
    stop_if(result_.gpu_bytes > limit("gpu_memory"), "gpu_memory");
    stop_if(result_.cpu_seconds > limit("cpu"), "cpu");
  }

  // Running out of memory is the target's doing only if it holds most of what was there to take.
  const char* memory_culprit() const {
    return memory_.peak() > first_ceiling_ / 2 ? "machine_memory" : "crowded";
  }

  void guard() {
    guarded_at_ = result_.seconds;
    ceiling_ = memory_.current() + supply_.available();
    stop_if(memory_.current() > ceiling_, memory_culprit());
    stop_if(disk_nearly_full(task_.guarded_folder), "disk");
    stop_if(suspended(), "suspend");
    Measurement so_far = result_;
    so_far.bytes = memory_.current();
    on_progress_(so_far);
  }

  bool suspended() const { return time_suspended() - suspended_before_ > 0.5; }

  double next_pause() {
    static const auto kCores = static_cast<double>(::sysconf(_SC_NPROCESSORS_ONLN));
    const double own_cpu = now(CLOCK_PROCESS_CPUTIME_ID);
    // Smoothed, and capped so that one exact reading of memory does not blind the polls after it.
    poll_cost_ += (std::min(own_cpu - own_cpu_, 2 * poll_cost_ + 1e-4) - poll_cost_) / 4;
    own_cpu_ = own_cpu;

    const double headroom = std::min(limit("memory"), ceiling_) - memory_.current();
    double pause = std::min(headroom / kFastestAllocation, gpu_ ? kGpuPause : kLongestPause);
    const bool growing = result_.seconds - grew_at_ < 0.01;
    if (!growing) pause = std::max(pause, kThrift * poll_cost_);
    // Short runs get their share of samples too.
    pause = std::min(
        {pause, result_.seconds / 4, (limit("cpu") - result_.cpu_seconds) / kCores + 0.002});
    return std::max(pause, kShortestPause);
  }

  void end_tree() {
    if (!ended_) {
      ::kill(-target_, SIGKILL);
    } else if (reap_children(on_reaped_)) {
      const auto left = descendants();
      result_.leftovers = static_cast<int>(std::count_if(
          left.begin(), left.end(), [](const ProcessUsage& process) { return !process.zombie; }));
    }
    if (group_) group_->kill();
    kill_descendants(on_reaped_);
  }

  void judge_afterwards() {
    result_.cpu_seconds = std::max(result_.cpu_seconds, reaped_cpu_);
    stop_if(group_ && group_->hit_limit(), "memory");
    check_limits();
    const bool killed = result_.signal == SIGKILL || result_.exit_code == 128 + SIGKILL;
    stop_if(killed && machine_oom_kills() > oom_kills_before_, memory_culprit());
    if (suspended()) result_.stopped_by = "suspend";
  }

  const Task& task_;
  int control_;
  Signals& signals_;
  const OnProgress& on_progress_;
  OnReaped on_reaped_ = std::bind_front(&Watch::reaped, this);

  MemorySupply supply_;
  MemoryMeter memory_{limit("memory")};
  std::optional<GpuMeter> gpu_;
  std::optional<ProbeGroup> group_;
  double first_ceiling_ = supply_.available();
  double ceiling_ = first_ceiling_;
  double suspended_before_ = time_suspended();
  double oom_kills_before_ = machine_oom_kills();
  double own_cpu_ = now(CLOCK_PROCESS_CPUTIME_ID);

  Measurement result_;
  pid_t target_ = 0;
  bool ended_ = false;
  double start_ = 0;
  double reaped_cpu_ = 0;
  double poll_cost_ = 0;
  double busy_at_ = 0;
  double grew_at_ = 0;
  double guarded_at_ = 0;
};

}  // namespace

Measurement watch(const Task& task, int control, Signals& signals, const OnProgress& on_progress) {
  try {
    return Watch(task, control, signals, on_progress).run();
  } catch (const UserError& error) {
    return {.stopped_by = "launch", .error = error.what()};
  }
}

}  // namespace howbig
