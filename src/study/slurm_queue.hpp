// Finds a study's jobs in Slurm's queue.
#pragma once

#include "base/spawn.hpp"

namespace howbig {

/// It has the logs of a study's batch jobs, and changes whenever one is submitted or cancelled.
inline fs::path slurm_folder(const fs::path& study) { return study / "slurm"; }

/// Stands before a job's name, and tells this study folder from any other.
std::string queue_tag(const fs::path& study);

/// A study's [slurm], and what the environment adds to it.
StringMap with_environment(StringMap options);

/// What squeue says of all the user's jobs, on the cluster that the options name.
Captured list_queue(const StringMap& options);

struct QueuedJob {
  std::string id;
  std::string state;   ///< In Slurm's words, as is the reason.
  std::string reason;  ///< Why it waits.
};
using QueuedJobs = std::map<std::string, QueuedJob>;

/// Those of one study, by name.
QueuedJobs jobs_listed(std::string_view listing, const fs::path& study);

}  // namespace howbig
