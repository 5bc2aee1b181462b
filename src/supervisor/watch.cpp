#include "supervisor/watch.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/clock.hpp"
#include "base/machine.hpp"
#include "base/process_tree.hpp"
#include "supervisor/cpu_meter.hpp"
#include "supervisor/forked_target.hpp"
#include "supervisor/gpu_meter.hpp"
#include "supervisor/leftover_work.hpp"
#include "supervisor/memory_meter.hpp"
#include "supervisor/pauses.hpp"
#include "supervisor/probe_group.hpp"

namespace howbig {
namespace {

// Polls come often enough that memory taken at this rate cannot pass the limit unseen. While
// memory is not growing they also stay this many times their own cost apart.
constexpr double kFastestAllocation = 6e9;
constexpr double kThrift = 200;
constexpr double kThriftInCloseWatch = 20;
constexpr double kShortestPause = 0.001;
constexpr double kLongestPause = 0.095;  // So that waking late still keeps to 100 ms.
constexpr double kGpuPause = 0.02;
constexpr double kGuardPeriod = 0.25;
// A pause is at most these shares of the run so far, so that short runs get their samples too, and
// of the time since the CPU meter saw a change.
constexpr double kShareOfRun = 0.25;
constexpr double kShareOfCalm = 0.1;
constexpr double kCpuLimitSlack = 0.002;  // Or polls would crowd ever closer before that limit.
// A poll's cost is smoothed, and capped so that one exact reading of memory does not blind the
// polls after it.
constexpr double kWeightOfLatestCost = 0.25;
constexpr double kFastestCostRise = 2;
constexpr double kTrivialCost = 1e-4;
// The end of work that goes idle rather than exits is timed to this share of the run, within
// bounds.
constexpr double kLeftoverResolution = 0.01;
constexpr double kShortestLeftoverPause = 0.005;
constexpr double kLongestLeftoverPause = 0.02;

constexpr double kGrowthBytes = 256 << 10;
constexpr double kStillGrowing = 0.01;  // Seconds after memory last grew by that much.
constexpr double kBusyCpu = 0.01;
// A paused run is ended once the job has had this long to be continued in full.
constexpr double kTimeToContinue = 1;
// Seeing the end this late spoils a run that may have kept to its time limit.
constexpr double kLateAtLimit = 0.02;
constexpr double kShortestSuspension = 0.5;
constexpr int kShellStatusOfKill = 128 + SIGKILL;

bool is_crash(int signal) {
  return signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS || signal == SIGFPE ||
         signal == SIGILL;
}

double time_suspended() { return now(CLOCK_BOOTTIME) - now(); }

double machine_oom_kills() {
  return number_field(read_file("/proc/vmstat").value_or(""), "oom_kill").value_or(0);
}

class Watch {
 public:
  Watch(const Task& task, const Channel& howbig, Signals& signals)
      : task_(task), howbig_(howbig), signals_(signals) {}

  Measurement run() {
    Launch launch = task_.launch;
    launch.leads = Launch::Leads::group;
    const auto forked = task_.forked ? std::optional<ForkedTarget>(std::in_place) : std::nullopt;
    if (!task_.gpus.devices.empty()) gpu_.emplace(task_.gpus);
    if (!task_.delegated_cgroup.empty()) {
      launch.cgroup = group_.emplace(task_.delegated_cgroup, limits_.memory).folder();
    }
    continuations_ = signals_.continuations();  // Before the launch, a pause costs nothing.
    pauses_ = Pauses();
    start_ = now();
    target_ = forked ? forked->start(launch) : spawn(launch);
    if (gpu_) gpu_->start();
    pauses_.launched();
    while (wait() && poll()) {
    }
    end_tree();
    judge_afterwards();
    return result_;
  }

 private:
  void stop_if(bool condition, StopCause cause) {
    if (condition && !stopped()) result_.stopped_by = cause;
  }

  double elapsed() const { return now() - start_; }
  bool stopped() const { return result_.stopped_by.has_value(); }
  bool succeeded() const { return result_.exit_code && task_.ok_exit.contains(*result_.exit_code); }
  bool over() const { return stopped() || (ended_ && !(has_children_ && succeeded())); }

  void take_status(int status) {
    result_.exit_code = WIFEXITED(status) ? std::optional(WEXITSTATUS(status)) : std::nullopt;
    result_.signal = WIFSIGNALED(status) ? std::optional(WTERMSIG(status)) : std::nullopt;
  }

  // As in a shell, the exit status of what is left behind means nothing: it may be a grep that
  // found no line, or a writer whose reader has gone.
  bool crashed(int status) const {
    const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return is_crash(signal) || (signal == SIGKILL && machine_oom_kills() > oom_kills_before_);
  }

  void reaped(pid_t pid, int status, const rusage& usage) {
    cpu_.reaped(pid, cpu_seconds_of(usage));
    memory_.note_high_water(static_cast<double>(usage.ru_maxrss) * 1024);
    if (stopped() || killing_ || (pid != target_ && !ended_)) return;
    if (!ended_) result_.seconds = elapsed();
    if (!ended_ || (succeeded() && crashed(status))) {
      take_status(status);
      result_.leftover_crashed = ended_;
    }
    pauses_.saw_the_end();
    ended_ = true;
    poll_at_once_ = true;
  }

  // This uses up a SIGCHLD too, so children must be collected before the next sleep.
  void collect_signals() {
    if (signals_.continuations() > continuations_) pauses_.supervisor_continued();
    stop_if(signals_.stop().has_value(), StopCause::cancelled);
  }

  // Attends to what cannot wait for a poll. False once the run is over.
  bool attend() {
    has_children_ = reap_children(on_reaped_, [&] {
      pauses_.child_stopped_or_continued();
      poll_at_once_ = true;
    });
    if (!ended_) result_.seconds = elapsed();
    check_clock();
    return !over();
  }

  bool attend_during_reading() {
    const bool going_on = attend();
    pauses_.looks_away();
    return going_on;
  }

  void check_clock() {
    stop_if(result_.seconds >= limits_.time, StopCause::time);
    if (over()) return;
    stop_if(result_.seconds >= limits_.spend, StopCause::spend);
    stop_if(result_.seconds >= limits_.backstop, StopCause::backstop);
  }

  // Sleeps until the next poll is due. False once the run is over.
  bool wait() {
    const double deadline = std::min({limits_.time, limits_.spend, limits_.backstop});
    const double due = ended_ ? poll_due_ : std::min(poll_due_, deadline);
    std::array<pollfd, 2> events{
        {{signals_.descriptor(), POLLIN, 0}, {howbig_.descriptor(), POLLIN, 0}}};
    do {
      pauses_.looks_away();
      const double asked = poll_at_once_ ? 0 : due - elapsed();
      wait_for(events, asked);
      pauses_.woke(asked);
      collect_signals();
      stop_if(events[1].revents != 0, StopCause::cancelled);
    } while (attend() && !poll_at_once_ && elapsed() < due);
    return !over();
  }

  // Measures the tree. False once the run is over.
  bool poll() {
    const double at = elapsed();
    poll_at_once_ = false;
    const ProcessTree tree = descendants();
    cpu_.sample(tree);
    if (cpu_.seconds() >= cpu_when_busy_ + kBusyCpu) {
      cpu_when_busy_ = cpu_.seconds();
      busy_at_ = at;
    }
    pauses_.observe(tree, cpu_.seconds(), !ended_);
    if (ended_) follow_leftovers(tree, at);
    const double before = memory_.current();
    memory_.sample(tree);
    if (memory_.current() > before + kGrowthBytes) grew_at_ = at;

    check_limits();
    stop_if(result_.seconds - busy_at_ > limits_.idle, StopCause::idle);
    if (at >= guarded_at_ + kGuardPeriod || memory_.current() > ceiling_) guard(tree);
    poll_due_ = std::max(at + next_pause(at), elapsed() + kShortestPause);
    return !over() && !(leftover_ && leftover_->idle());
  }

  void follow_leftovers(const ProcessTree& tree, double at) {
    if (!leftover_) leftover_.emplace(result_.seconds, cpu_.seconds());
    leftover_->observe(at, cpu_.seconds(), std::ranges::any_of(tree, is_active));
    result_.seconds = leftover_->until();
    check_clock();
  }

  void check_gpus() {
    GpuMeter::Reading reading = gpu_->reading();
    result_.gpu_bytes = reading.peak;
    result_.gpu_accounting = reading.accounting;
    result_.gpus_used = std::move(reading.used);
    stop_if(reading.crowded, StopCause::crowded_gpu);
    stop_if(reading.unenforced_peak > limits_.gpu_memory, StopCause::gpu_memory);
  }

  void check_limits() {
    result_.cpu_seconds = cpu_.seconds();
    result_.bytes = memory_.peak();
    if (gpu_) check_gpus();
    stop_if(memory_.certain_peak() > limits_.memory, StopCause::memory);
    stop_if(result_.bytes > limits_.memory, StopCause::inferred_memory);
    stop_if(result_.cpu_seconds > limits_.cpu, StopCause::cpu);
  }

  // Running out of memory is the target's doing only if it holds most of what was there to take.
  StopCause memory_culprit() const {
    return memory_.peak() > first_ceiling_ / 2 ? StopCause::machine_memory : StopCause::crowded;
  }

  void guard(const ProcessTree& tree) {
    guarded_at_ = elapsed();
    ceiling_ = memory_.current() + supply_.available();
    stop_if(memory_.current() > ceiling_, memory_culprit());
    stop_if(std::ranges::any_of(task_.guarded_folders, disk_nearly_full), StopCause::disk);
    stop_if(suspended(), StopCause::suspend);
    pauses_.check_freezer(tree);
    if (!paused() || pauses_.tree_stands_still()) unpaused_at_ = HUGE_VAL;
    if (paused()) unpaused_at_ = std::min(unpaused_at_, guarded_at_);
    stop_if(task_.timed && guarded_at_ > unpaused_at_ + kTimeToContinue, StopCause::paused);
    Measurement so_far = result_;
    so_far.bytes = memory_.current();
    so_far.running = true;
    howbig_.send(so_far);
  }

  bool suspended() const { return time_suspended() - suspended_before_ > kShortestSuspension; }

  bool paused() const { return pauses_.spoil(result_.seconds); }

  bool mistimed() const {
    const double doubt = pauses_.unwatched_seconds();
    const bool decisive =
        result_.stopped_by == StopCause::time && result_.seconds - doubt < limits_.time;
    return spoils(doubt, result_.seconds) || (decisive && doubt > kLateAtLimit);
  }

  double next_pause(double at) {
    static const auto kCores = static_cast<double>(::sysconf(_SC_NPROCESSORS_ONLN));
    const double own_cpu = now(CLOCK_THREAD_CPUTIME_ID);
    const double cost = std::min(own_cpu - own_cpu_, kFastestCostRise * poll_cost_ + kTrivialCost);
    poll_cost_ += kWeightOfLatestCost * (cost - poll_cost_);
    own_cpu_ = own_cpu;

    const double headroom = std::min(limits_.memory, ceiling_) - memory_.current();
    double pause = headroom / kFastestAllocation;
    const bool growing = at - grew_at_ < kStillGrowing;
    const double thrift = memory_.needs_close_watch() ? kThriftInCloseWatch : kThrift;
    if (!growing) pause = std::max(pause, thrift * poll_cost_);
    if (cpu_.needs_close_watch()) {
      pause = std::min(pause, kShareOfCalm * (now() - cpu_.changed_at()));
    }
    if (ended_) {
      pause = std::min(pause, std::clamp(kLeftoverResolution * at, kShortestLeftoverPause,
                                         kLongestLeftoverPause));
    }
    const double until_cpu_limit = (limits_.cpu - result_.cpu_seconds) / kCores;
    return std::min({pause, kShareOfRun * at, until_cpu_limit + kCpuLimitSlack,
                     gpu_ ? kGpuPause : kLongestPause});
  }

  void end_tree() {
    const double at = elapsed();
    collect_signals();
    killing_ = true;
    if (!ended_) {
      ::kill(-target_, SIGKILL);
    } else if (reap_children(on_reaped_)) {
      const ProcessTree left = descendants();
      cpu_.sample(left);
      const auto alive = std::ranges::count(left, false, &ProcessUsage::zombie);
      if (!stopped()) result_.leftovers = static_cast<int>(alive);
    }
    if (group_) group_->kill();
    kill_descendants(on_reaped_);
    cpu_.sample({});
    if (leftover_ && !has_children_ && !stopped()) {
      leftover_->end(at, cpu_.seconds());
      result_.seconds = leftover_->until();
      check_clock();
    }
  }

  void judge_afterwards() {
    memory_.finish();
    if (gpu_) gpu_->finish();
    stop_if(group_ && group_->hit_limit(), StopCause::memory);
    check_limits();
    const bool killed = result_.signal == SIGKILL || result_.exit_code == kShellStatusOfKill;
    stop_if(killed && machine_oom_kills() > oom_kills_before_, memory_culprit());

    const bool gave_up =
        result_.stopped_by == StopCause::idle || result_.stopped_by == StopCause::backstop;
    pauses_.observe({}, cpu_.seconds(), false);
    result_.partly_stopped = pauses_.partly_stopped();
    if (result_.stopped_by != StopCause::cancelled && (task_.timed || gave_up) &&
        (paused() || mistimed())) {
      result_.stopped_by = StopCause::paused;
    }
    if (suspended()) result_.stopped_by = StopCause::suspend;
  }

  const Task& task_;
  const TaskLimits& limits_ = task_.limits;
  const Channel& howbig_;
  Signals& signals_;
  OnReaped on_reaped_ = std::bind_front(&Watch::reaped, this);

  MemorySupply supply_;
  // Under a cgroup's limit a pinned file would be charged for too long, and the kernel sees spikes.
  MemoryMeter memory_{
      limits_.memory,
      {task_.shmem, std::isfinite(limits_.memory) && task_.delegated_cgroup.empty()},
      [this] { return attend_during_reading(); }};
  CpuMeter cpu_{std::isfinite(limits_.cpu), !task_.forked};
  Pauses pauses_;
  std::optional<LeftoverWork> leftover_;
  std::optional<GpuMeter> gpu_;
  std::optional<ProbeGroup> group_;
  double first_ceiling_ = supply_.available();
  double ceiling_ = first_ceiling_;
  double suspended_before_ = time_suspended();
  double oom_kills_before_ = machine_oom_kills();
  double own_cpu_ = now(CLOCK_THREAD_CPUTIME_ID);

  Measurement result_;
  pid_t target_ = 0;
  int continuations_ = 0;
  bool ended_ = false;  // The first process has.
  bool has_children_ = true;
  bool killing_ = false;
  bool poll_at_once_ = false;
  double start_ = 0;
  double poll_due_ = kShortestPause;
  double poll_cost_ = 0;
  double busy_at_ = 0;
  double cpu_when_busy_ = 0;
  double unpaused_at_ = HUGE_VAL;
  double grew_at_ = 0;
  double guarded_at_ = 0;
};

}  // namespace

Measurement watch(const Task& task, const Channel& howbig, Signals& signals) {
  return Watch(task, howbig, signals).run();
}

}  // namespace howbig
