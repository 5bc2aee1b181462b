#include "study/local_queue.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <ranges>

#include "base/clock.hpp"
#include "base/error.hpp"
#include "base/signals.hpp"
#include "base/spawn.hpp"
#include "environment/seats.hpp"

namespace howbig {

std::vector<std::vector<int>> share_machine(const std::vector<Job>& jobs, std::size_t count) {
  for (const Job& job : jobs) {
    if (const Needs needs = needs_of(job);
        needs.workers > 1 && needs.cpus * needs.workers > std::ssize(allowed_cpus())) {
      refuse("{}: jobs = {} needs {} CPUs, and there are {}; lower it, or give --slurm", job.name,
             needs.workers, needs.cpus * needs.workers, allowed_cpus().size());
    }
  }
  if (count == 1) return {{}};
  std::vector<double> budgets;
  std::size_t threads = 1;
  for (const Job& job : jobs) {
    const Needs needs = needs_of(job);
    budgets.push_back(needs.bytes.value_or(0) * needs.workers);
    threads = std::max(threads, static_cast<std::size_t>(needs.cpus * needs.workers));
    if (needs.gpus > 0 || needs.is_pinned) {
      refuse_option(
          "jobs", "{} names its own CPUs or a GPU, which jobs would then share; run one at a time",
          job.name);
    }
  }
  std::ranges::sort(budgets, std::greater());
  budgets.resize(std::min(count, budgets.size()));
  check_room(std::accumulate(budgets.begin(), budgets.end(), 0.0), count);
  return share_cpus(allowed_cpus(), count, threads);
}

void run_queue(const fs::path& study, const std::vector<Job>& jobs,
               const std::vector<std::vector<int>>& slots, const Strings& options) {
  Signals signals;
  std::vector<pid_t> workers(slots.size(), 0);
  auto next = jobs.begin();
  for (;;) {
    const auto stop = signals.stop();
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
      pid_t& worker = workers[slot];
      if (worker != 0 && stop) ::kill(worker, *stop);
      if (worker != 0 && ::waitpid(worker, nullptr, stop ? 0 : WNOHANG) != 0) worker = 0;
      if (worker != 0 || stop || next == jobs.end()) continue;
      Strings arguments = job_command(study, *next++);
      arguments.erase(arguments.begin());
      arguments.append_range(options);
      Launch launch = launch_self(arguments);
      launch.cpus = slots[slot];
      launch.descriptors = {-1, -1, STDERR_FILENO};
      launch.leads = Launch::Leads::nothing;
      launch.signal_when_orphaned = SIGTERM;
      worker = spawn(launch);
    }
    if (stop) throw Stopped{*stop, study};
    if (std::ranges::all_of(workers, [](pid_t worker) { return worker == 0; })) {
      return;
    }
    std::array<pollfd, 1> events{{{signals.descriptor(), POLLIN, 0}}};
    wait_for(events, 60);
  }
}

}  // namespace howbig
