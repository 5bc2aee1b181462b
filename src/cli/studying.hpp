// What the commands that start, continue or look at a study have in common.
#pragma once

#include "cli/command.hpp"
#include "study/collection.hpp"

namespace howbig {

/// --only, --jobs, --slurm, --wait and --print-jobs.
std::vector<Option> queue_options();

/// Records the plan, and runs or hands out the jobs that are not done. Returns the exit status.
int conduct_study(const StudyPlan& plan, const fs::path& folder, const Arguments& arguments);

/// As conduct_study(), but leaves the outcome unsaid. False if the jobs were only handed out.
bool advance_study(StudyPlan plan, const fs::path& folder, const Arguments& arguments);

/// 3 if any part failed or could not start, 4 if any is unfinished, 1 if tools disagree, else 0.
int study_exit_status(const Collection& parts, const Agreement& agreement);

}  // namespace howbig
