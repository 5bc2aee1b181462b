#include "table/table.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "order/units.hpp"
#include "table/cells.hpp"
#include "table/exports.hpp"
#include "table/layout.hpp"
#include "table/selection.hpp"
#include "table/series.hpp"
#include "table/tidy.hpp"
#include "table/titles.hpp"
#include "table/verdicts.hpp"

namespace howbig {
namespace {

bool is_total_or_comment(const Row& row, std::size_t size_column) {
  return row.at(size_column).starts_with('#') || matches_any({"total*", "sum"}, lower(row.at(0)));
}

std::vector<TableRun> read_runs(const Sheet& sheet, const Columns& columns, const TableQuery& query,
                                Strings& warnings) {
  const RunReader reader(sheet, columns, query.budget);
  const std::vector<const Row*> rows = select_rows(sheet, columns.size, query);
  std::vector<TableRun> runs;
  runs.reserve(rows.size());
  std::vector<const Row*> sizeless;
  for (const Row* row : rows) {
    within(sheet.place(*row), [&] {
      if (const auto n = reader.size_of(*row)) {
        if (auto run = reader.read(*row, *n)) runs.push_back(std::move(*run));
      } else if (!is_total_or_comment(*row, columns.size)) {
        sizeless.push_back(row);
      }
    });
  }
  if (sizeless.empty()) return runs;
  if (sizeless.size() == rows.size()) {
    refuse("no row has a size under '{}'; give {} with one of {}",
           sheet.title(columns.names.value_or(columns.size)), column_option(kSizeRole, "TITLE"),
           quoted_list(sheet.header.cells));
  }
  warnings.push_back(fmt::format(
      "{} has no size, and is left out{}", sheet.place(*sizeless.front()),
      sizeless.size() > 1 ? fmt::format(", with {} more like it", sizeless.size() - 1) : ""));
  return runs;
}

// Outcomes alone can judge a budget only if they show that it was enforced, and no column that was
// passed over may hold the amounts.
void require_judge(const std::string& resource, const Sheet& sheet, const Columns& columns,
                   const Amounts& budget, const std::vector<TableRun>& runs) {
  const auto holds = [&](const Measure& measure) { return measure.resource == resource; };
  if (std::any_of(columns.measures.begin(), columns.measures.end(), holds)) return;
  Strings unread;
  for (const std::size_t column : columns.others) {
    const Purpose purpose = purpose_of(sheet.title(column));
    if ((purpose == Purpose::unknown || purpose == Purpose::statistic) &&
        sheet.mostly(column, is_quantity)) {
      unread.push_back(sheet.title(column));
    }
  }
  for (const Measure& measure : columns.measures) {
    if (is_timed(resource) && is_timed(measure.resource) && !budget.contains(measure.resource)) {
      unread.push_back(sheet.title(measure.column));
    }
  }
  const bool enforced = std::any_of(runs.begin(), runs.end(), [&](const TableRun& run) {
    return run.probe.outcome == Outcome::over ||
           exhausted_by(run.probe.outcome, budget) == resource;
  });
  // A table of nothing but outcomes can only be of runs that were held to the budget.
  const bool outcomes_suffice = runs.empty() || budget.empty() || columns.measures.empty();
  if (unread.empty() && (enforced || (columns.outcome && outcomes_suffice))) return;
  const std::string name = replace_all(resource, "_", " ");
  std::string example = unread.empty() ? "TITLE" : unread.front();
  if (!unread.empty() && !unit_in(resource, example)) {
    if (is_timed(resource)) example += " (s)";
    if (is_bytes(resource)) example += " (MiB)";
  }
  refuse(
      "no column is named {}, so nothing says whether a run fits; the columns are {}. Give {}{}",
      name, quoted_list(sheet.header.cells), column_option(resource, example),
      columns.outcome
          ? fmt::format(", or add an empty column '{}' if every run was held to this budget", name)
          : " or the like");
}

std::vector<RunSeries> read_series(const Sheet& sheet, const Columns& columns,
                                   const TableQuery& query) {
  Strings warnings;
  std::vector<TableRun> runs = read_runs(sheet, columns, query, warnings);
  for (const auto& [resource, limit] : query.budget) {
    require_judge(resource, sheet, columns, query.budget, runs);
  }
  if (columns.measures.empty() && query.budget.empty()) {
    require_judge("time", sheet, columns, {}, runs);
  }
  std::vector<RunSeries> all;
  for (RunGroup& group : split_series(std::move(runs), sheet, columns, query.budget)) {
    RunSeries& series = all.emplace_back(RunSeries{.warnings = warnings});
    Strings options;
    for (const auto& [title, value] : group.labels) {
      series.values.emplace_back(title, value);
      options.push_back(where_option(title, value));
    }
    series.options = join(options, " ");
    series.probes = judge_runs(std::move(group.runs), sheet, query.budget, series.warnings);
  }
  return all;
}

std::vector<RunSeries> read_wide(const Sheet& sheet, const Columns& columns,
                                 const TableQuery& query) {
  std::vector<RunSeries> all;
  for (const Measure& measure : columns.alternatives) {
    // Nothing says to which of the series any other measurement belongs.
    Columns own = columns;
    own.measures = {measure};
    const std::string& title = sheet.title(measure.column);
    for (RunSeries& series : read_series(sheet, own, query)) {
      series.values.emplace_back("column", title);
      series.options = trim(series.options + " " + column_option(measure.resource, title));
      all.push_back(std::move(series));
    }
    if (all.size() > kMostSeries) {
      refuse("the table has more than {} series; choose some with --where", kMostSeries);
    }
  }
  return all;
}

// --where and --column take titles, so each must be there, and be one column's alone.
void make_titles_distinct(Sheet& sheet) {
  std::map<std::string, int> seen;
  for (std::string& title : sheet.header.cells) {
    if (title.empty()) title = "unnamed";
    if (const int count = ++seen[title]; count > 1) {
      title += std::string(static_cast<std::size_t>(count - 1), '*');
    }
  }
}

}  // namespace

std::vector<RunSeries> parse_table(std::string_view text, const TableQuery& query) {
  if (trim(text).empty()) return std::vector<RunSeries>(1);
  Sheet sheet = find_sheet(text, query);
  tidy(sheet);
  make_titles_distinct(sheet);
  interpret_export(sheet);
  Columns columns = assign_columns(sheet, query);
  if (!sheet.setting_titles) {
    fill_merged_cells(sheet, columns.size);
    for (const std::size_t column : columns.others) fill_merged_cells(sheet, column);
  }
  for (const auto& [title, values] : query.wanted) {
    if (values == Strings{std::string(kAnyValue)}) std::erase(columns.others, sheet.find(title));
  }
  return columns.alternatives.empty() ? read_series(sheet, columns, query)
                                      : read_wide(sheet, columns, query);
}

std::vector<RunSeries> read_table(const fs::path& path, const TableQuery& query) {
  const std::string text = read_user_text(path, kMostTableMebibytes);
  return within(path == "-" ? "standard input" : path.string(),
                [&] { return parse_table(text, query); });
}

}  // namespace howbig
