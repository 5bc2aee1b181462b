// Which of a cell's fixed instances are still to run.
#pragma once

#include "record/study_plan.hpp"

namespace howbig {

/// Whether a record holds all that a cell asks for.
bool is_complete(const Cell& cell, const Record& record);
/// The instances that still lack runs, ascending.
std::vector<Size> instances_left(const Cell& cell, const Record& record);
/// Those that are not worth running: above two overruns in a row, where cost has only risen.
std::vector<Size> skipped_instances(const Cell& cell, const Record& record);
int runs_at(const Record& record, Size n);

}  // namespace howbig
