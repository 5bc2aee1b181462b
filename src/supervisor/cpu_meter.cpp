#include "supervisor/cpu_meter.hpp"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

#include "base/clock.hpp"

namespace howbig {
namespace {

// /proc rounds the user and the system time of waited children down to 10 ms each.
constexpr double kRounding = 0.02;

// It counts in each descendant from its first exec, and never in this process.
Descriptor open_task_clock() {
  perf_event_attr counter{};
  counter.size = sizeof counter;
  counter.type = PERF_TYPE_SOFTWARE;
  counter.config = PERF_COUNT_SW_TASK_CLOCK;
  counter.disabled = 1;
  counter.inherit = 1;
  counter.enable_on_exec = 1;
  counter.exclude_kernel = 1;  // Required of ordinary users. This clock runs on there all the same.
  return Descriptor(
      static_cast<int>(::syscall(SYS_perf_event_open, &counter, 0, -1, -1, PERF_FLAG_FD_CLOEXEC)));
}

double read_task_clock(const Descriptor& counter) {
  std::uint64_t nanoseconds = 0;
  if (!counter || ::read(counter.get(), &nanoseconds, sizeof nanoseconds) <= 0) return 0;
  return static_cast<double>(nanoseconds) * 1e-9;
}

}  // namespace

CpuMeter::CpuMeter(bool budgeted, bool will_launch)
    : budgeted_(budgeted), counter_(budgeted && will_launch ? open_task_clock() : Descriptor()) {}

void CpuMeter::reaped(pid_t pid, double cpu_seconds) {
  supervisor_.waited += cpu_seconds;
  const auto account = accounts_.find(pid);
  if (account == accounts_.end()) {
    supervisor_.owed += cpu_seconds;
    return;
  }
  account->second.reaped_here = true;
  account->second.waited = std::max(0.0, cpu_seconds - account->second.own);
}

void CpuMeter::close_accounts(const ProcessTree& tree) {
  std::map<pid_t, double> births;
  for (const ProcessUsage& process : tree) births[process.pid] = process.born;
  std::multimap<std::size_t, pid_t, std::greater<>> children_first;
  for (const auto& [pid, account] : accounts_) {
    const auto listed = births.find(pid);
    // A walk can miss a process that is changing parents.
    const bool gone = listed != births.end() ? listed->second != account.born
                                             : ::kill(pid, 0) != 0 && errno == ESRCH;
    if (gone || account.reaped_here) children_first.emplace(account.place, pid);
  }
  for (const auto& [place, pid] : children_first) {
    const Account closed = accounts_.extract(pid).mapped();
    const auto parent = closed.reaped_here ? accounts_.end() : accounts_.find(closed.parent);
    (parent != accounts_.end() ? parent->second : supervisor_).owed += closed.total();
    if (closed.reaped_here && closed.owed > closed.waited + kRounding) drops_children_ = true;
    changed_at_ = now();
  }
}

void CpuMeter::sample(const ProcessTree& tree) {
  for (const ProcessUsage& process : tree) {
    // A parent that waits has by now been paid what it was owed at the last sample.
    const auto known = accounts_.find(process.pid);
    const double owed = known != accounts_.end() ? known->second.owed : 0;
    if (process.ignores_sigchld || owed > process.waited_cpu_seconds + kRounding) {
      drops_children_ = true;
    }
  }
  close_accounts(tree);
  for (std::size_t place = 0; const ProcessUsage& process : tree) {
    const auto [entry, first] = accounts_.try_emplace(process.pid);
    Account& account = entry->second;
    account = {
        process.parent, process.born, place++, process.cpu_seconds, process.waited_cpu_seconds,
        account.owed};
    if (first) changed_at_ = now();
  }
  double sum = supervisor_.total();
  for (const auto& [pid, account] : accounts_) sum += account.total();
  // The counter includes time that a hypervisor took, so it is used only where it is needed.
  seconds_ = std::max({seconds_, sum, drops_children_ ? read_task_clock(counter_) : 0});
}

}  // namespace howbig
