// Plots for a paper, drawn by gnuplot.
#pragma once

#include "base/files.hpp"
#include "report/charts.hpp"

namespace howbig {

/// Draws the charts, two to a row, as SVG or PDF by the file's extension. Throws UserError.
void plot(const std::vector<Chart>& charts, const fs::path& file);

}  // namespace howbig
