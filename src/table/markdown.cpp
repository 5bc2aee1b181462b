#include <algorithm>
#include <utility>

#include "table/cells.hpp"
#include "table/formats.hpp"

namespace howbig {
namespace {

std::string without_markup(std::string cell) {
  std::erase(cell, '`');
  cell = tidy_cell(replace_all(replace_all(std::move(cell), "**", ""), "\\_", "_"));
  const bool wrapped = cell.size() > 2 && cell.front() == cell.back() &&
                       std::string_view("*_\"").contains(cell.substr(0, 1));
  return wrapped ? cell.substr(1, cell.size() - 2) : cell;
}

Strings barred_cells(std::string_view line) {
  if (line.starts_with('|')) line.remove_prefix(1);
  if (line.ends_with('|')) line.remove_suffix(1);
  Strings cells(1);
  for (const char c : line) {
    if (c != '|') {
      cells.back() += c;
    } else if (cells.back().ends_with('\\')) {
      cells.back().back() = c;
    } else {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = without_markup(std::move(cell));
  return cells;
}

}  // namespace

std::vector<Sheet> markdown_sheets(std::string_view text) {
  enum class Region { prose, table, below_table };
  if (!text.contains("|")) return {};
  std::vector<Sheet> sheets;
  Region place = Region::prose;
  std::string_view caption;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = trim(take_line(text));
    if (line.empty() && place == Region::table) place = Region::below_table;
    if (line.empty() || is_rule(line)) continue;
    std::string_view rest = text;
    const std::string_view below = take_line(rest);
    if (!line.contains("|")) {
      place = Region::prose;
      if (line.starts_with('#') || !caption.starts_with('#')) caption = line;
    } else if (place != Region::table && is_rule(below) &&
               below.find_first_of("|+") != below.npos) {
      sheets.push_back({.header = {number, barred_cells(line)},
                        .delimiter = '|',
                        .caption = without_markup(std::string(std::exchange(caption, "")))});
      place = Region::table;
    } else if (place != Region::prose) {
      sheets.back().rows.push_back({number, barred_cells(line)});
      place = Region::table;
      sheets.back().check_limits();
    }
  }
  return sheets;
}

}  // namespace howbig
