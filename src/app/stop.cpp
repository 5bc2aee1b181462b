#include "app/stop.hpp"

#include <csignal>

#include "base/clock.hpp"
#include "study/slurm.hpp"

namespace howbig {
namespace {

bool signal_writer(const fs::path& folder) {
  const auto writer = writer_of(folder);
  if (!writer || ::kill(*writer, SIGTERM) != 0) return false;
  ::kill(*writer, SIGCONT);
  return true;
}

// Without having been `asked`, there is nothing to wait for.
void await_end(const fs::path& folder, bool asked) {
  constexpr double kPatienceSeconds = 60;
  for (const double end = now() + kPatienceSeconds; is_being_written(folder); wait_for({}, 0.02)) {
    if (!asked) refuse("{} is being written on another machine; stop it there", folder.string());
    if (now() > end) refuse("{} was asked to stop, and is still running", folder.string());
  }
}

}  // namespace

bool stop_work(const fs::path& folder, const Strings& only, Observer& observer) {
  const auto plan = read_study(folder);
  if (!plan) {
    // One that waits for its first node has written nothing yet.
    if (!is_being_written(folder)) require_record(folder);
    if (!only.empty()) refuse_option("only", "it is for a study; leave it out");
    const bool asked = signal_writer(folder);
    await_end(folder, asked);
    return asked;
  }
  const std::vector<Job> jobs = jobs_of(*plan, only);
  if (jobs.empty()) refuse_option("only", "it matches no job, tool or model");
  // First whoever would start more.
  const bool had_conductor = only.empty() && signal_writer(folder);
  if (had_conductor) await_end(folder, true);
  const bool may_be_queued = is_folder(slurm_folder(folder)) && find_program("squeue");
  const auto warn = [&](const std::string& text) { observer.warned(text); };
  bool asked = may_be_queued && Slurm(folder, plan->slurm, warn).cancel(jobs) > 0;
  const std::vector<Cell> cells = cells_of(jobs);
  for (const Cell& cell : cells) asked = signal_writer(cell_folder(folder, cell)) || asked;
  for (const Cell& cell : cells) await_end(cell_folder(folder, cell), asked);
  // One that waits for Slurm on another machine ends by itself.
  if (only.empty() && !may_be_queued) await_end(folder, false);
  return had_conductor || asked;
}

}  // namespace howbig
