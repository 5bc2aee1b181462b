// Tables in LaTeX that fit a page or a column. Whatever an entry holds stays text.
#pragma once

#include "typeset/grid.hpp"
#include "typeset/width.hpp"

namespace howbig {

/// A fragment to \input; it needs the booktabs package. The notes stand below each table.
std::string to_latex(const std::vector<Grid>& grids, const Strings& notes, Width width);

}  // namespace howbig
