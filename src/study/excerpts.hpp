// The part of a large plan that one job needs, so that a job's start costs the same in any study.
// An excerpt only saves time: without one that is up to date, the journal is read.
#pragma once

#include "study/jobs.hpp"

namespace howbig {

/// The journal must have this plan as its latest.
void write_excerpts(const fs::path& study, const StudyPlan& plan, const std::vector<Job>& jobs);

/// As read_study(), but perhaps with only the cells of these names and some that are akin to them.
std::optional<StudyPlan> read_study_for(const fs::path& study, const Strings& names);

}  // namespace howbig
