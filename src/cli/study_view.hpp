// Presents a study: how each of its parts stands, or what would be run.
#pragma once

#include "app/study.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"

namespace howbig {

/// The options of an order that were given, but for those that queueing_of() takes.
Settings changes_of(const Arguments& arguments);
Queueing queueing_of(const Arguments& arguments);

/// Broken if any part failed or could not start, else unfinished if any is, else by the agreement.
Exit exit_for(const StudyStanding& study);

Json study_json(const StudyStanding& study);
void show_status(const StudyStanding& study, const Display& display);
Exit show(const StudyOutcome& outcome, const Display& display);
Exit show(const std::vector<JobEstimate>& jobs, const Display& display);

}  // namespace howbig
