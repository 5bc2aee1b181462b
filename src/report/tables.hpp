// The tables of a paper. One that does not apply has no rows.
#pragma once

#include "report/columns.hpp"
#include "typeset/grid.hpp"

namespace howbig {

Grid limits_table(const Figures& figures, const ColumnChoice& columns);
Grid instances_table(const Figures& figures, const ColumnChoice& columns);
/// How many of each model's files each tool solved.
Grid files_table(const Figures& figures);
Grid each_file_table(const Figures& figures, const ColumnChoice& columns);
Grid probes_table(const Figures& figures, const ColumnChoice& columns);

}  // namespace howbig
