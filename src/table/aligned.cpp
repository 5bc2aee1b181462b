#include "table/cells.hpp"
#include "table/formats.hpp"

namespace howbig {
namespace {

Strings aligned_cells(std::string_view line, std::string_view gap) {
  Strings cells;
  if (line.starts_with('#')) {
    cells.emplace_back("#");
    line.remove_prefix(1);
  }
  std::string tabbed;
  for (line = line.substr(0, line.find(" # ")); !line.empty();) {
    const bool parts = line.starts_with(gap);
    tabbed += parts ? '\t' : line.front();
    line.remove_prefix(parts ? gap.size() : 1);
  }
  for (const std::string_view piece : split(tabbed, "\t")) {
    std::string cell = tidy_cell(std::string(piece));
    if (cell.empty() || cell == "\u00B1") continue;
    if (!cells.empty() && cell.find_first_of("([") == 0 && is_unit(cell)) {
      cells.back() += " " + cell;
    } else {
      std::erase(cell, '"');
      cells.push_back(std::move(cell));
    }
  }
  return cells;
}

}  // namespace

std::vector<Row> read_aligned(std::string_view text, std::string_view gap, std::size_t most_rows) {
  std::vector<Row> rows;
  for (std::size_t number = 1; !text.empty() && rows.size() < most_rows; ++number) {
    const std::string_view line = trim(take_line(text));
    if (is_rule(line)) continue;
    Strings cells = aligned_cells(line, gap);
    if (!cells.empty()) rows.push_back({number, std::move(cells)});
  }
  return rows;
}

void join_units(Row& row, std::size_t width) {
  if (row.cells.size() <= width) return;
  Strings joined;
  for (std::string& cell : row.cells) {
    if (!joined.empty() && is_unit(cell) && is_quantity(joined.back())) {
      joined.back() += " " + cell;
    } else {
      joined.push_back(std::move(cell));
    }
  }
  row.cells = std::move(joined);
}

}  // namespace howbig
