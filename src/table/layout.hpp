// Finds the header of a table, and with it the delimiter and the columns.
#pragma once

#include "table/columns.hpp"
#include "table/grid.hpp"

namespace howbig {

inline constexpr std::size_t kMostTableRows = 100'000;

struct Layout {
  std::vector<Row> rows;  ///< From the header on.
  char delimiter = ',';
  Columns columns;
};

/// Throws UserError if there is no header, or there are too many rows.
Layout find_layout(std::string_view text, const Amounts& budget);

}  // namespace howbig
