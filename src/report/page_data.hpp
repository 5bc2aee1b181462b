// Tables, plots and runs as the page's components take them: see web/types.d.ts.
#pragma once

#include "base/json.hpp"
#include "plot/chart.hpp"
#include "report/figures.hpp"
#include "typeset/grid.hpp"

namespace howbig {

/// As JSON text, as a large table's tree would take much memory.
std::string table_data(const Grid& grid);
Json chart_data(const Chart& chart);
/// Nothing that a target printed is included, but for its metrics, unless `with_output`.
Json runs_data(const Series& series, bool with_output);

}  // namespace howbig
