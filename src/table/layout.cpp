#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "table/cells.hpp"
#include "table/formats.hpp"
#include "table/titles.hpp"

namespace howbig {
namespace {

constexpr std::size_t kMostRowsAboveHeader = 50;
constexpr std::size_t kRowsSampled = 2 * kMostRowsAboveHeader;
constexpr std::size_t kMostRowsRead = kMostTableRows + kMostRowsAboveHeader + 2;

bool any_title(const Row& row, const std::string& role, const TableQuery& query, bool usual_only) {
  const auto given = query.titles.find(role);
  return row.cells.size() <= kMostTableColumns &&
         std::ranges::any_of(row.cells, [&](const std::string& title) {
           if (given != query.titles.end() && squeezed(given->second) == squeezed(title)) {
             return true;
           }
           return rank_as(role, title) || (!usual_only && hints_at(role, title));
         });
}

bool titles_a_measurement(const Row& row, const TableQuery& query, bool usual_only) {
  Strings roles = kResources;
  roles.push_back(kOutcomeRole);
  for (const auto& [resource, limit] : query.budget) roles.push_back(resource);
  return std::ranges::any_of(
      roles, [&](const auto& role) { return any_title(row, role, query, usual_only); });
}

bool has_quantity(const Row& row) { return std::ranges::any_of(row.cells, is_quantity); }

// How sure it is that a row is the header: the rows with a number that follow it without a break,
// and then whether it titles a measurement.
using HeaderFit = std::pair<std::size_t, bool>;

struct Candidate {
  HeaderFit fit{};
  char delimiter = ',';
  std::string_view gap{};  // Where blanks are the delimiter.
  std::size_t index = 0;
};

Row as_header(Row row, bool aligned) {
  if (aligned && row.cells.front() == "#") row.cells.erase(row.cells.begin());
  return row;
}

HeaderFit fit_as_header(const std::vector<Row>& top, std::size_t index, bool aligned,
                        const TableQuery& query) {
  const Row header = as_header(top[index], aligned);
  const std::size_t width = header.cells.size();
  if (filled_cells(header) < 2 || (index > 0 && is_units_row(header)) ||
      (has_quantity(header) && !any_title(header, kSizeRole, query, true))) {
    return {};
  }
  std::size_t rows_below = 0;
  for (std::size_t below = index + 1; below < top.size(); ++below) {
    if (top[below].cells.size() > kMostTableColumns) break;
    Row row = top[below];
    if (row.cells.front().starts_with('#') || is_units_row(row) || filled_cells(row) < 2) continue;
    if (aligned) join_units(row, width);
    if (!has_quantity(row) || (aligned && row.cells.size() != width)) break;
    ++rows_below;
  }
  const bool nothing_run_yet = index + 1 == top.size();
  return {rows_below,
          (rows_below > 0 || nothing_run_yet) && titles_a_measurement(header, query, false)};
}

void consider(Candidate& best, Candidate next, const std::vector<Row>& top,
              const TableQuery& query) {
  for (std::size_t index = 0; index < std::min(top.size(), kMostRowsAboveHeader); ++index) {
    next.index = index;
    next.fit = fit_as_header(top, index, !next.gap.empty(), query);
    // Of two comments that fit alike, the one nearer the numbers is the header.
    const bool nearer = next.delimiter == best.delimiter && next.gap == best.gap;
    if (next.fit > best.fit || (next.fit == best.fit && nearer)) best = next;
  }
}

Sheet sheet_from(std::vector<Row> rows, const Candidate& header) {
  Sheet sheet{.header = as_header(std::move(rows[header.index]), !header.gap.empty()),
              .delimiter = header.delimiter};
  if (header.index > 0) sheet.caption = trim(join(rows[header.index - 1].cells, " "));
  rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(header.index) + 1);
  sheet.rows = std::move(rows);
  return sheet;
}

Sheet aligned_sheet(std::string_view text, const Candidate& header) {
  Sheet sheet = sheet_from(read_aligned(text, header.gap, kMostRowsRead), header);
  for (Row& row : sheet.rows) {
    if (row.cells.front() == "#" || (!has_quantity(row) && row.cells.size() != sheet.width())) {
      row.cells = {join(row.cells, " ")};
    }
    join_units(row, sheet.width());
    if (row.cells.size() > 1 && row.cells.size() < sheet.width() && !outcome_in(row.cells.back())) {
      refuse_at({.line = row.line},
                "the row has fewer cells than the header; write - in those that are empty");
    }
  }
  return sheet;
}

// The header is the first row with the usual names, or else the row of words above most numbers.
Sheet delimited_sheet(std::string_view text, const TableQuery& query) {
  constexpr std::array kDelimiters{',', ';', '\t', '|'};
  const auto all_rows = [&](char delimiter) {
    return read_grid(text, delimiter, kMostRowsRead, true);
  };
  Candidate best;
  for (const char delimiter : kDelimiters) {
    const std::vector<Row> top = read_grid(text, delimiter, kRowsSampled, false);
    if (is_benchexec(top)) return benchexec_sheet(all_rows(delimiter));
    for (std::size_t index = 0; index < std::min(top.size(), kMostRowsAboveHeader); ++index) {
      if (top[index].cells.size() > 1 && any_title(top[index], kSizeRole, query, true) &&
          titles_a_measurement(top[index], query, true)) {
        return sheet_from(all_rows(delimiter), {.delimiter = delimiter, .index = index});
      }
    }
    consider(best, {.delimiter = delimiter}, top, query);
  }
  if (best.fit != HeaderFit()) return sheet_from(all_rows(best.delimiter), best);
  for (const std::string_view gap : {"  ", " "}) {
    consider(best, {.delimiter = ' ', .gap = gap}, read_aligned(text, gap, kRowsSampled), query);
  }
  if (best.fit != HeaderFit()) return aligned_sheet(text, best);
  refuse(
      "found no header above the numbers; start the table with a line such as "
      "n,seconds,bytes,outcome, and give each run a row");
}

// Tables with one header are the sections of a single table. Others in the document are skipped,
// if they hold no measurements.
Sheet one_of(std::vector<Sheet> sheets, const TableQuery& query) {
  const auto is_aside = [&](const Sheet& sheet) {
    const auto has_amount = [](const Row& row) {
      return std::ranges::any_of(row.cells, has_time_unit);
    };
    return !titles_a_measurement(sheet.header, query, false) &&
           std::ranges::none_of(sheet.rows, has_amount);
  };
  if (!std::ranges::all_of(sheets, is_aside)) std::erase_if(sheets, is_aside);
  Sheet whole = std::move(sheets.front());
  for (auto sheet = sheets.begin() + 1; sheet != sheets.end(); ++sheet) {
    if (sheet->header.cells != whole.header.cells) {
      refuse("there are different tables at lines {} and {}; give one at a time", whole.header.line,
             sheet->header.line);
    }
    if (!sheet->caption.empty()) whole.rows.push_back({sheet->header.line, {sheet->caption}});
    whole.rows.push_back(std::move(sheet->header));
    std::move(sheet->rows.begin(), sheet->rows.end(), std::back_inserter(whole.rows));
  }
  return whole;
}

}  // namespace

Sheet find_sheet(std::string_view text, const TableQuery& query) {
  if (looks_like_json(text)) return json_sheet(text);
  std::vector<Sheet> drawn = markdown_sheets(text);
  Sheet sheet = drawn.empty() ? delimited_sheet(text, query) : one_of(std::move(drawn), query);
  sheet.check_limits();
  return sheet;
}

}  // namespace howbig
