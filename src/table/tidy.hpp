// Takes out of a sheet what is there for the eye: comments, rules, headings and merged cells.
#pragma once

#include "table/sheet.hpp"

namespace howbig {

std::size_t filled_cells(const Row& row);
/// Nothing but units and blanks, or words in brackets.
bool is_units_row(const Row& row);

/// Moves a row of units into the titles, and headings between the rows into a column "section".
/// Throws UserError at a row that is wider than the header.
void tidy(Sheet& sheet);

/// Where each value heads a block of empty cells, as in merged ones, repeats it down the block.
void fill_merged_cells(Sheet& sheet, std::size_t column);

}  // namespace howbig
