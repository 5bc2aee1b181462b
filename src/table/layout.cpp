#include "table/layout.hpp"

#include "base/error.hpp"
#include "table/hyperfine.hpp"

namespace howbig {

constexpr std::size_t kMostRowsAboveHeader = 50;

// The delimiter is the one with which some row reads as a header.
Layout find_layout(std::string_view text, const Amounts& budget) {
  if (trim(text).starts_with('{')) {
    std::vector<Row> rows = hyperfine_grid(text);
    Columns columns = *read_header(rows.front().cells, {});
    return {std::move(rows), ',', std::move(columns)};
  }
  std::string unclosed;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    std::vector<Row> top;
    try {
      top = read_grid(text, delimiter, kMostRowsAboveHeader);
    } catch (const UserError& error) {
      unclosed = error.what();
    }
    for (auto row = top.begin(); row != top.end(); ++row) {
      auto columns = within(fmt::format("line {}", row->line),
                            [&] { return read_header(row->cells, budget); });
      if (!columns) continue;
      std::vector<Row> rows = read_grid(text, delimiter, kMostTableRows + kMostRowsAboveHeader + 2);
      rows.erase(rows.begin(), rows.begin() + (row - top.begin()));
      if (rows.size() > kMostTableRows + 1) {
        refuse("the table has more than the limit of {} rows", kMostTableRows);
      }
      return {std::move(rows), delimiter, std::move(*columns)};
    }
  }
  if (trim(text).empty()) return {};
  if (!unclosed.empty()) refuse("{}", unclosed);
  refuse(
      "found no header with a size and a measurement; start the table with a line such as "
      "n,seconds,bytes,outcome");
}

}  // namespace howbig
