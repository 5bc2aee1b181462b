// Delimited text as rows of cells.
#pragma once

#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace howbig {

struct Row {
  std::size_t line = 0;  ///< Where it ends in the file, from 1.
  Strings cells{};       ///< Trimmed.
};

/// Rows with nothing in them are left out. Stops after `most_rows`. Throws UserError at a quote
/// that is never closed.
std::vector<Row> read_grid(std::string_view text, char delimiter, std::size_t most_rows);

}  // namespace howbig
