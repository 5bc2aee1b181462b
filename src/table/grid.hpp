// Delimited text as rows of cells.
#pragma once

#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace howbig {

struct Row {
  std::size_t line = 0;  ///< Where it ends in the file, from 1.
  Strings cells{};       ///< Trimmed.

  /// Empty past the row's end.
  std::string_view at(std::size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
  }
  void set(std::size_t column, std::string text) {
    if (column >= cells.size()) cells.resize(column + 1);
    cells[column] = std::move(text);
  }
};

struct Grid {
  std::vector<Row> rows{};  ///< Those with nothing in them are left out.
  bool unclosed = false;    ///< A quotation mark after the last row is never closed.
};

/// Stops after `most_rows`.
Grid read_grid(std::string_view text, char delimiter, std::size_t most_rows);

/// Takes a line, with its ending, off the front of the text.
std::string_view take_line(std::string_view& text);
/// Trimmed, and with plain spaces for the typographic ones.
std::string tidy_cell(std::string cell);

}  // namespace howbig
