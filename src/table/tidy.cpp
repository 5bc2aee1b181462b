#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "table/cells.hpp"
#include "table/formats.hpp"

namespace howbig {
namespace {

void take_units_row(Sheet& sheet) {
  if (sheet.rows.empty()) return;
  const Row& row = sheet.rows.front();
  const auto is_label = [](std::string_view cell) {
    return is_unit(cell) || (cell.find_first_of("([") == 0 && has_digit(cell));
  };
  const auto is_datum = [&](std::string_view cell) { return has_digit(cell) && !is_label(cell); };
  if (std::ranges::any_of(row.cells, is_datum) || std::ranges::none_of(row.cells, is_label)) return;
  for (std::size_t column = 0; column < sheet.width(); ++column) {
    if (!is_label(row.at(column))) continue;
    sheet.header.cells[column] += fmt::format(" ({})", bare_unit(row.at(column)));
  }
  sheet.rows.erase(sheet.rows.begin());
}

// A comment, or a row with one cell of words.
std::optional<std::string> heading_in(const Row& row) {
  const std::string_view first = row.at(0);
  const bool comment = first.starts_with("# ") || first == "#";
  if (!comment && filled_cells(row) != 1) return {};
  const std::string text = join(row.cells, " ");
  if (!comment && is_quantity(trim(text))) return {};
  return std::string(trim(text.substr(std::min(text.find_first_not_of("# "), text.size()))));
}

// The first row of each, and its name.
using Sections = std::map<std::size_t, std::string>;

void add_sections(Sheet& sheet, const Sections& sections) {
  if (sections.size() < 2) return;
  constexpr std::size_t kLongestName = 80;
  const std::size_t column = sheet.add_column("section");
  for (std::size_t index = 0; index < sheet.rows.size(); ++index) {
    const auto& [first, name] = *std::prev(sections.upper_bound(index));
    const bool named = !name.empty() && name.size() <= kLongestName;
    sheet.rows[index].set(column, named ? name : sheet.place(sheet.rows[first]));
  }
}

}  // namespace

std::size_t filled_cells(const Row& row) {
  return static_cast<std::size_t>(std::ranges::count_if(row.cells, std::not_fn(is_blank)));
}

bool is_units_row(const Row& row) {
  return std::ranges::all_of(row.cells, [](const std::string& cell) {
    return is_blank(cell) || is_rule(cell) || is_unit(cell) || bare_unit(cell) != cell;
  });
}

void tidy(Sheet& sheet) {
  std::erase_if(sheet.rows, [](const Row& row) {
    return std::ranges::all_of(
        row.cells, [](const std::string& cell) { return is_blank(cell) || is_rule(cell); });
  });
  const Strings titles = sheet.header.cells;
  take_units_row(sheet);
  Sections sections;
  std::optional<std::string> heading = heading_in({0, {sheet.caption}}).value_or("");
  std::vector<Row> kept;
  for (Row& row : sheet.rows) {
    if (row.cells == titles) {
      heading = heading.value_or("");
    } else if (auto text = heading_in(row)) {
      heading = std::move(text);
    } else {
      while (row.cells.size() > titles.size() && is_blank(row.cells.back())) row.cells.pop_back();
      if (row.cells.size() > titles.size()) {
        sheet.refuse_row(
            row,
            "the row has more cells than the header; put quotes round a number with a comma in it");
      }
      if (heading) sections[kept.size()] = *std::exchange(heading, std::nullopt);
      kept.push_back(std::move(row));
    }
  }
  // A sum may have a number under the size too.
  const auto total =
      std::ranges::find_if(kept, [](Row& row) { return lower(row.at(0)) == "total"; });
  if (kept.end() - total == 1) kept.pop_back();
  sheet.rows = std::move(kept);
  add_sections(sheet, sections);
}

void fill_merged_cells(Sheet& sheet, std::size_t column) {
  std::string_view above;
  std::size_t blocks = 0;
  for (std::size_t index = 0; index < sheet.rows.size(); ++index) {
    const std::string_view cell = sheet.rows[index].at(column);
    if (cell.empty() && index > 0) continue;
    const bool heads_block =
        index + 1 < sheet.rows.size() && sheet.rows[index + 1].at(column).empty();
    if (cell == above || !heads_block) return;
    above = cell;
    ++blocks;
  }
  for (std::size_t index = 1; blocks > 1 && index < sheet.rows.size(); ++index) {
    Row& row = sheet.rows[index];
    if (row.at(column).empty()) row.set(column, std::string(sheet.rows[index - 1].at(column)));
  }
}

}  // namespace howbig
