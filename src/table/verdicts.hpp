// Judges the runs of one series against the budget.
#pragma once

#include "table/runs.hpp"

namespace howbig {

/// Throws UserError at a run of which it cannot be said whether it fits.
std::vector<Probe> judge_runs(std::vector<TableRun> runs, const Sheet& sheet, const Amounts& budget,
                              Strings& warnings);

/// The resource that an outcome says ran out, if it names one.
std::string exhausted_by(Outcome outcome, const Amounts& budget);

}  // namespace howbig
