#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "table/series.hpp"

namespace howbig {

std::vector<const Row*> select_rows(const Sheet& sheet, std::size_t size_column,
                                    const TableQuery& query) {
  std::vector<const Row*> rows;
  rows.reserve(sheet.rows.size());
  for (const Row& row : sheet.rows) rows.push_back(&row);
  for (const auto& [title, values] : query.wanted) {
    const std::size_t column = about("where", [&] { return sheet.require(title); });
    std::set<const Row*> chosen;
    for (const std::string& value : values) {
      std::vector<const Row*> found = rows;
      const auto same = [&](const Row* row) {
        const std::string_view cell = row->at(column);
        return value == cell || (to_number(value) && to_number(value) == to_number(cell)) ||
               replace_all(value, kSizeMark, row->at(size_column)) == cell;
      };
      // A pattern only if no cell has that text, since A* may be an algorithm.
      const bool literal = std::ranges::any_of(rows, same);
      std::erase_if(found, [&](const Row* row) {
        return literal ? !same(row) : !matches_any({value}, std::string(row->at(column)));
      });
      if (found.empty() && !rows.empty()) {
        std::set<std::string> present;
        for (const Row* row : rows) present.emplace(row->at(column));
        refuse("{} matches no row; the column has {}", where_option(title, value),
               quoted_list({present.begin(), present.end()}));
      }
      chosen.insert_range(found);
    }
    rows.assign(chosen.begin(), chosen.end());
  }
  return rows;
}

std::string where_option(std::string_view title, std::string_view value) {
  return "--where " + shell_quote(fmt::format("{}={}", title, value));
}

}  // namespace howbig
