#include "table/sheet.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "table/cells.hpp"
#include "table/titles.hpp"

namespace howbig {

std::string Sheet::place(const Row& row) const {
  return fmt::format("{} {}", has_lines ? "line" : "entry", row.line);
}

std::optional<std::size_t> Sheet::find(std::string_view title) const {
  const Strings& titles = header.cells;
  auto found = std::ranges::find(titles, title);
  if (const std::string wanted = squeezed(title); found == titles.end() && !wanted.empty()) {
    found = std::ranges::find_if(
        titles, [&](const std::string& other) { return squeezed(other) == wanted; });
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
  const auto check = [](std::size_t count, std::size_t most, const char* things) {
    if (count > most) refuse("the table has more than the limit of {} {}", most, things);
  };
  check(rows.size(), kMostTableRows, "rows");
  check(width(), kMostTableColumns, "columns");
  check(rows.size() * width(), kMostTableCells, "cells");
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
  return any(column, std::not_fn(is_blank)) &&
         !any(column, [&](std::string_view cell) { return !is_blank(cell) && !test(cell); });
}

bool Sheet::varies(std::size_t column) const {
  std::string_view first;
  return any(column, [&](std::string_view cell) {
    if (is_blank(first)) first = cell;
    return !is_blank(cell) && cell != first;
  });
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
