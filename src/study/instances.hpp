// Which of a cell's fixed instances, or files, are still to run.
#pragma once

#include "record/study_plan.hpp"

namespace howbig {

/// Its sizes or its files, ascending.
std::vector<Subject> subjects_of(const Cell& cell);
/// Whether a record holds all that a cell asks for.
bool is_complete(const Cell& cell, const Record& record);
/// Those that lack runs, by the end of that round or of all.
std::vector<Subject> instances_left(const Cell& cell, const Record& record, int round = 0);
/// Those that are not worth running: above two overruns in a row, where cost has only risen.
std::vector<Size> skipped_instances(const Cell& cell, const Record& record);

}  // namespace howbig
