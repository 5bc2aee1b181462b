// Charts as one figure for a paper, drawn by gnuplot.
#pragma once

#include "base/files.hpp"
#include "plot/chart.hpp"
#include "typeset/width.hpp"

namespace howbig {

/// The file's extension says whether it is SVG or PDF. Returns how many pages it has, which only a
/// PDF may need several of. Throws UserError.
std::size_t plot(const std::vector<Chart>& charts, const fs::path& file, Width width);

}  // namespace howbig
