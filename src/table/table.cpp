#include "table/table.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "order/units.hpp"
#include "table/cells.hpp"
#include "table/formats.hpp"
#include "table/series.hpp"
#include "table/titles.hpp"

namespace howbig {
namespace {

// One that is just at its limit is about to be stopped, and will then have a row of its own.
bool is_overdue(const Probe& running, const Amounts& budget) {
  constexpr double kTimeToStop = 1.01;
  const auto limit = budget.find(resource::kTime);
  return limit != budget.end() && running.seconds > kTimeToStop * limit->second;
}

// Outcomes alone can judge a budget only if they show that it was enforced, and no column that was
// passed over may hold the amounts.
void require_judge(const std::string& resource, const Sheet& sheet, const Columns& columns,
                   const Amounts& budget, const std::vector<TableRun>& runs) {
  const auto holds = [&](const Measure& measure) { return measure.resource == resource; };
  if (std::ranges::any_of(columns.measures, holds)) return;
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
  const bool enforced = std::ranges::any_of(runs, [&](const TableRun& run) {
    return run.probe.outcome == Outcome::over ||
           exhausted_by(run.probe.outcome, budget) == resource;
  });
  const bool stated = std::ranges::any_of(columns.witnesses, [](const Witness& witness) {
    return witness.kind == Witness::Kind::status || witness.kind == Witness::Kind::answer;
  });
  // A table of nothing but outcomes can only be of runs that were held to the budget.
  const bool outcomes_suffice = runs.empty() || budget.empty() || columns.measures.empty();
  if (unread.empty() && (enforced || (stated && outcomes_suffice))) return;
  const std::string name = replace_all(resource, "_", " ");
  refuse("no column is named {}, so nothing says whether a run fits; the columns are {}. Give {}{}",
         name, quoted_list(sheet.header.cells),
         unread.empty() ? column_option(resource, "TITLE")
                        : option_with_unit(resource, unread.front()),
         stated ? fmt::format(", or add an empty column '{}' if every run was held to this budget",
                              name)
                : "");
}

std::vector<RunSeries> read_series(const Sheet& sheet, const Columns& columns,
                                   const TableQuery& query) {
  Strings warnings;
  std::vector<TableRun> runs = read_runs(sheet, columns, query, warnings);
  for (const auto& [resource, limit] : query.budget) {
    require_judge(resource, sheet, columns, query.budget, runs);
  }
  if (columns.measures.empty() && query.budget.empty()) {
    require_judge(resource::kTime, sheet, columns, {}, runs);
  }
  std::vector<RunSeries> all;
  for (RunGroup& group : split_series(std::move(runs), sheet, columns, query.budget)) {
    RunSeries& series = all.emplace_back(RunSeries{.values = group.labels, .warnings = warnings});
    Strings options;
    for (const auto& [title, value] : group.labels) options.push_back(where_option(title, value));
    series.options = join(options, " ");
    series.by_rows = !options.empty();
    for (TableRun& run : group.runs) {
      if (!run.is_running()) continue;
      if (is_overdue(run.probe, query.budget)) {
        run.probe.outcome = Outcome::timeout;
      } else {
        series.running.push_back({run.probe.n, run.probe.seconds.value_or(0)});
      }
    }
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
    for (RunSeries& series : read_series(sheet, without_rivals(own, sheet), query)) {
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
  std::map<std::string, std::size_t> seen;
  for (std::string& title : sheet.header.cells) {
    if (title.empty()) title = "unnamed";
    title.append(seen[title]++, '*');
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
  return columns.alternatives.empty() ? read_series(sheet, without_rivals(columns, sheet), query)
                                      : read_wide(sheet, columns, query);
}

std::vector<RunSeries> read_table(const fs::path& path, const TableQuery& query) {
  const std::string text = read_user_text(path, kMostTableMebibytes);
  return at_place({path == "-" ? "standard input" : path.string()},
                  [&] { return parse_table(text, query); });
}

}  // namespace howbig
