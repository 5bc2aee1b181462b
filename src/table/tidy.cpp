#include "table/tidy.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "table/cells.hpp"

namespace howbig {
namespace {

void take_units_row(Sheet& sheet) {
  if (sheet.rows.empty()) return;
  const Row& row = sheet.rows.front();
  if (std::any_of(row.cells.begin(), row.cells.end(), has_digit) ||
      std::none_of(row.cells.begin(), row.cells.end(), is_unit)) {
    return;
  }
  for (std::size_t column = 0; column < sheet.width(); ++column) {
    if (!is_unit(row.at(column))) continue;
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

// A sum may have a number under the size too.
bool ends_in_total(const std::vector<Row>& rows) {
  const auto is_total = [](const Row& row) { return lower(row.at(0)) == "total"; };
  return !rows.empty() && is_total(rows.back()) &&
         std::none_of(rows.begin(), rows.end() - 1, is_total);
}

struct Section {
  std::size_t first_row;
  std::string name;
};

void add_sections(Sheet& sheet, const std::vector<Section>& sections) {
  if (sections.size() < 2) return;
  constexpr std::size_t kLongestName = 80;
  const std::size_t column = sheet.add_column("section");
  auto section = sections.begin();
  for (std::size_t index = 0; index < sheet.rows.size(); ++index) {
    if (section + 1 != sections.end() && section[1].first_row == index) ++section;
    const bool named = !section->name.empty() && section->name.size() <= kLongestName;
    sheet.rows[index].set(column,
                          named ? section->name : sheet.place(sheet.rows[section->first_row]));
  }
}

}  // namespace

std::size_t filled_cells(const Row& row) {
  return row.cells.size() -
         static_cast<std::size_t>(std::count_if(row.cells.begin(), row.cells.end(), is_blank));
}

bool is_units_row(const Row& row) {
  return std::all_of(row.cells.begin(), row.cells.end(), [](const std::string& cell) {
    return is_blank(cell) || is_rule(cell) || is_unit(cell) || bare_unit(cell) != cell;
  });
}

void tidy(Sheet& sheet) {
  std::erase_if(sheet.rows, [](const Row& row) {
    return std::all_of(row.cells.begin(), row.cells.end(),
                       [](const std::string& cell) { return is_blank(cell) || is_rule(cell); });
  });
  const Strings titles = sheet.header.cells;
  take_units_row(sheet);
  std::vector<Section> sections;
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
        refuse(
            "{}: the row has more cells than the header; put quotes round a number with a comma in "
            "it",
            sheet.place(row));
      }
      if (heading) sections.push_back({kept.size(), *std::exchange(heading, std::nullopt)});
      kept.push_back(std::move(row));
    }
  }
  if (ends_in_total(kept)) kept.pop_back();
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
