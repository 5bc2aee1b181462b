// Runs jobs of a study in this process.
#pragma once

#include "app/status.hpp"

namespace howbig {

struct JobOutcome {
  StudyStanding standing;
  /// A line for each cell that could not run or did not end well. One does not stop the others.
  Strings troubles;
};

/// With the hints that the study has for it. Throws UserError.
Opening opening_of(const fs::path& study, const StudyPlan& plan, const Cell& cell);

/// A Slurm batch job puts a search's workers on its nodes, and requeues itself to get more time.
JobOutcome run_jobs(const fs::path& study, const Strings& names, Context& context,
                    bool is_batch = false);

}  // namespace howbig
