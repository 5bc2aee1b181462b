// Hands a study's jobs to Slurm, one batch job each.
#pragma once

#include <set>

#include "study/jobs.hpp"

namespace howbig {

class Slurm {
 public:
  /// Throws UserError if sbatch is not there.
  Slurm(const fs::path& study, StringMap options);

  /// The names of the study's jobs that are pending or running.
  std::set<std::string> queued() const;
  /// Returns Slurm's id for the job.
  std::string submit(const Job& job) const;

 private:
  fs::path study_;
  StringMap options_;
  std::string tag_;  ///< Marks the jobs of this study folder.
};

/// The options of sbatch that ask for what a job needs, unless `chosen` says otherwise.
Strings sbatch_options(const Job& job, const StringMap& chosen);

}  // namespace howbig
