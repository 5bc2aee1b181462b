// Hands a study's jobs to Slurm, one batch job each.
#pragma once

#include <set>

#include "study/jobs.hpp"
#include "study/slurm_queue.hpp"

namespace howbig {

/// It bears with a controller that is busy, and with a queue that is full, for as long as it takes.
class Slurm {
 public:
  using Warner = std::function<void(const std::string&)>;

  /// Throws UserError if sbatch is not there.
  Slurm(const fs::path& study, StringMap options, Warner warn);

  /// The study's jobs that are pending or running.
  QueuedJobs queued();
  /// The options of sbatch. Throws UserError if the job could never run.
  Strings options_for(const Job& job) const;
  /// Returns Slurm's id for the job, if that was heard.
  std::string submit(const Job& job);
  void wait_until_none_is_queued();
  /// Returns how many of them were in the queue.
  std::size_t cancel(const std::vector<Job>& jobs);

 private:
  void bear(const std::string& trouble);
  void pause() const;

  fs::path study_;
  StringMap options_;
  Warner warn_;
  std::optional<double> nodes_;
  std::optional<double> allowed_;
  double began_;
  std::set<std::string> borne_;
  bool has_answered_ = false;
};

/// Those of a study that also go for a single node of salloc.
StringMap options_for_a_node(StringMap chosen);

/// The options of sbatch that ask for what a job needs, unless `chosen` says otherwise.
Strings sbatch_options(const Job& job, const StringMap& chosen, std::optional<double> allowed = {});

}  // namespace howbig
