#include "table/sheet.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "table/cells.hpp"
#include "table/titles.hpp"

namespace howbig {

std::string Sheet::place(const Row& row) const { return fmt::format("{} {}", row_noun, row.line); }

std::optional<std::size_t> Sheet::find(std::string_view title) const {
  const Strings& titles = header.cells;
  auto found = std::find(titles.begin(), titles.end(), title);
  if (const std::string wanted = squeezed(title); found == titles.end() && !wanted.empty()) {
    found = std::find_if(titles.begin(), titles.end(),
                         [&](const std::string& other) { return squeezed(other) == wanted; });
  }
  if (found == titles.end()) return {};
  return static_cast<std::size_t>(found - titles.begin());
}

std::size_t Sheet::require(std::string_view title) const {
  if (const auto column = find(title)) return *column;
  refuse("no column is titled '{}'; there are {}", title, quoted_list(header.cells));
}

std::size_t Sheet::add_column(std::string title) {
  while (find(title)) title += "'";
  header.cells.push_back(std::move(title));
  return width() - 1;
}

void Sheet::check_limits() const {
  if (rows.size() > kMostTableRows) {
    refuse("the table has more than the limit of {} rows", kMostTableRows);
  }
  if (width() > kMostTableColumns) {
    refuse("the table has more than the limit of {} columns", kMostTableColumns);
  }
  // Short rows are padded when a column is added.
  if (rows.size() * width() > kMostTableCells) {
    refuse("the table has more than the limit of {} cells", kMostTableCells);
  }
}

bool Sheet::mostly(std::size_t column, bool (*test)(std::string_view)) const {
  constexpr int kSample = 200;
  int seen = 0;
  int passed = 0;
  for (auto row = rows.begin(); row != rows.end() && seen < kSample; ++row) {
    const std::string_view cell = row->at(column);
    if (is_blank(cell) || outcome_in(cell)) continue;
    ++seen;
    if (test(cell)) ++passed;
  }
  return 2 * passed > seen;
}

bool Sheet::wholly(std::size_t column, bool (*test)(std::string_view)) const {
  bool any = false;
  for (const Row& row : rows) {
    if (is_blank(row.at(column))) continue;
    if (!test(row.at(column))) return false;
    any = true;
  }
  return any;
}

bool Sheet::varies(std::size_t column) const {
  std::string_view first;
  for (const Row& row : rows) {
    if (is_blank(row.at(column))) continue;
    if (first.empty()) first = row.at(column);
    if (first != row.at(column)) return true;
  }
  return false;
}

std::string quoted_list(const Strings& items) {
  constexpr std::size_t kMostListed = 20;
  Strings shown;
  for (std::size_t i = 0; i < std::min(items.size(), kMostListed); ++i) {
    shown.push_back("'" + items[i] + "'");
  }
  if (items.size() > kMostListed) {
    shown.push_back(fmt::format("{} more", items.size() - kMostListed));
  }
  return join(shown, ", ");
}

}  // namespace howbig
