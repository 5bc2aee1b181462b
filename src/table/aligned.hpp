// Columns set apart by blanks, as programs print them and gnuplot reads them.
#pragma once

#include "table/grid.hpp"

namespace howbig {

/// Cells end at `gap`, which is one space or two. A comment's first cell is "#".
std::vector<Row> read_aligned(std::string_view text, std::string_view gap, std::size_t most_rows);

/// Joins "2.5" and "ms" into one cell, if the row is wider than `width`.
void join_units(Row& row, std::size_t width);

}  // namespace howbig
