// Runs one job of a study in this process.
#pragma once

#include "app/session.hpp"
#include "study/jobs.hpp"

namespace howbig {

/// Returns what went wrong, a line for each cell that could not run or did not end well. One
/// cell's trouble does not stop the others.
Strings run_job(const fs::path& study, const StudyPlan& plan, const Job& job, Observer& observer);

}  // namespace howbig
