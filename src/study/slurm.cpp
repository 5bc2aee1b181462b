#include "study/slurm.hpp"

#include <algorithm>

#include "base/clock.hpp"
#include "slurm/commands.hpp"

namespace howbig {
namespace {

// Slurm expands each % in a file's name, unless that has a backslash; then it drops those.
std::string as_file_pattern(const std::string& path) {
  return path.contains("\\") ? replace_all(path, "\\", "\\\\") : replace_all(path, "%", "%%");
}

}  // namespace

Strings sbatch_options(const Job& job, const StringMap& chosen, std::optional<double> allowed) {
  const Needs needs = needs_of(job);
  StringMap options = slurm_options(needs, chosen, allowed);
  options.erase("job-name");
  options.insert(
      {{"nodes", std::to_string(needs.workers)}, {"ntasks", std::to_string(needs.workers)}});
  if (!chosen.contains("no-requeue")) options.emplace("requeue", "true");
  return as_arguments(options);
}

StringMap options_for_a_node(StringMap chosen) {
  for (const char* name :
       {"array", "error", "export", "export-file", "input", "job-name", "no-requeue", "nodes",
        "ntasks", "open-mode", "output", "propagate", "requeue"}) {
    chosen.erase(name);
  }
  return with_environment(std::move(chosen));
}

Slurm::Slurm(const fs::path& study, StringMap options, Warner warn)
    : study_(full_path(study)),
      options_(with_environment(std::move(options))),
      warn_(std::move(warn)),
      began_(now()) {
  if (!find_program("sbatch") || !find_program("squeue")) {
    refuse_option(
        "slurm", "it needs sbatch and squeue on the PATH; for another scheduler, use --print-jobs");
  }
  allowed_ = allowed_seconds(options_);
  nodes_ = allowed_nodes(options_);
}

void Slurm::pause() const { wait_for({}, pause_after(now() - began_)); }

void Slurm::bear(const std::string& trouble) {
  if (borne_.insert(trouble).second) {
    warn_("howbig will ask Slurm again, until it is stopped: " + trouble);
  }
  pause();
}

QueuedJobs Slurm::queued() {
  Captured reply = list_queue(options_);
  for (; !reply.succeeded; reply = list_queue(options_)) {
    // Where squeue has never worked, it is not about to.
    if (!has_answered_ && !is_passing_trouble(reply.err)) {
      refuse("squeue failed: {}", trim(reply.err));
    }
    bear(fmt::format("squeue failed: {}", trim(reply.err)));
  }
  has_answered_ = true;
  return jobs_listed(reply.out, study_);
}

std::size_t Slurm::cancel(const std::vector<Job>& jobs) {
  const QueuedJobs listed = queued();
  Strings command{"scancel"};
  for (const Job& job : jobs) {
    if (listed.contains(job.name)) command.push_back(listed.at(job.name).id);
  }
  if (command.size() == 1) return 0;
  const Captured reply = ask_slurm({on_cluster(command, options_)});
  touch(slurm_folder(study_));
  if (!reply.succeeded) refuse("scancel failed: {}", trim(reply.err));
  return command.size() - 1;
}

Strings Slurm::options_for(const Job& job) const {
  // Slurm would take the job, and never start it.
  if (const auto workers = needs_of(job).workers;
      workers > 1 && workers > nodes_.value_or(HUGE_VAL)) {
    refuse(
        "{}: jobs = {} needs a node each, and the partition gives {}; lower it, or name another "
        "partition",
        job.name, workers, *nodes_);
  }
  return within(job.name, [&] { return sbatch_options(job, options_, allowed_); });
}

std::string Slurm::submit(const Job& job) {
  const fs::path logs = slurm_folder(study_);
  make_folder(logs);
  const std::string prefix = options_.contains("job-name") ? options_["job-name"] + ":" : "";
  Launch launch{
      .command = {"sbatch", "--parsable",
                  fmt::format("--job-name={}{}{}", prefix, queue_tag(study_), job.name),
                  "--open-mode=append", "--output=" + as_file_pattern(logs / (job.name + ".log"))},
      .directory = logs};
  std::ranges::move(options_for(job), std::back_inserter(launch.command));
  // With exec, Slurm's signals reach howbig rather than a shell.
  const std::string script =
      fmt::format("#!/bin/sh\nexec {} --slurm\n", shell_line(job_command(study_, job)));
  for (;;) {
    const Captured reply = ask_slurm(launch, script);
    touch(slurm_folder(study_));
    if (reply.succeeded) return std::string(trim(reply.out.substr(0, reply.out.find(';'))));
    if (!is_passing_trouble(reply.err)) refuse("sbatch failed: {}", trim(reply.err));
    bear(fmt::format("sbatch failed: {}", trim(reply.err.substr(0, reply.err.find('\n')))));
    if (queued().contains(job.name)) return {};  // Only the answer was lost.
  }
}

void Slurm::wait_until_none_is_queued() {
  while (!queued().empty()) pause();
}

}  // namespace howbig
