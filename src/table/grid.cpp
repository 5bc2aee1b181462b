#include <csv.h>

#include <algorithm>
#include <memory>

#include "base/error.hpp"
#include "table/formats.hpp"

namespace howbig {
namespace {

struct Collector {
  std::vector<Row> rows;
  Row current{1};
};

void on_cell(void* bytes, std::size_t size, void* data) {
  static_cast<Collector*>(data)->current.cells.push_back(
      size > 0 ? tidy_cell({static_cast<const char*>(bytes), size}) : "");
}

void on_row(int /*ending*/, void* data) {
  auto& [rows, current] = *static_cast<Collector*>(data);
  if (!std::ranges::all_of(current.cells, std::mem_fn(&std::string::empty))) {
    rows.push_back(current);
  }
  current.cells.clear();
}

}  // namespace

std::string_view take_line(std::string_view& text) {
  if (text.empty()) return {};
  std::size_t length = std::min(text.find_first_of("\r\n"), text.size() - 1) + 1;
  if (text.substr(length - 1).starts_with("\r\n")) ++length;
  const std::string_view line = text.substr(0, length);
  text.remove_prefix(length);
  return line;
}

std::string tidy_cell(std::string cell) {
  for (const char* blank : {"\u00A0", "\u202F", "\u2009"}) {
    cell = replace_all(std::move(cell), blank, " ");
  }
  return std::string(trim(cell));
}

std::vector<Row> read_grid(std::string_view text, char delimiter, std::size_t most_rows,
                           bool strict) {
  csv_parser parser{};
  csv_init(&parser, 0);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> cleanup(&parser, csv_free);
  csv_set_delim(&parser, static_cast<unsigned char>(delimiter));
  csv_set_space_func(&parser, [](unsigned char c) { return c == ' ' ? 1 : 0; });

  // A line at a time, to know where each row is.
  Collector collector;
  while (!text.empty() && collector.rows.size() < most_rows) {
    const std::string_view line = take_line(text);
    csv_parse(&parser, line.data(), line.size(), on_cell, on_row, &collector);
    ++collector.current.line;
  }
  --collector.current.line;
  // Only now, since a stray quotation mark within a cell is harmless.
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  if (text.empty() && csv_fini(&parser, on_cell, on_row, &collector) != 0 && strict) {
    refuse("a quotation mark after line {} is never closed",
           collector.rows.empty() ? 0 : collector.rows.back().line);
  }
  return std::move(collector.rows);
}

}  // namespace howbig
