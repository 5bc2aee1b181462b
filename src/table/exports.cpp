#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "order/units.hpp"
#include "table/cells.hpp"
#include "table/formats.hpp"
#include "table/numbers.hpp"
#include "table/titles.hpp"

namespace howbig {
namespace {

bool has_titles(const Sheet& sheet, const Strings& titles) {
  return std::ranges::all_of(titles, [&](auto& title) { return sheet.find(title).has_value(); });
}

std::string_view cell_under(const Row& row, std::optional<std::size_t> column) {
  return column ? row.at(*column) : std::string_view();
}

// The parameters, and then those of `others` that the sheet has.
Strings settings_among(const Sheet& sheet, const Strings& others) {
  Strings settings;
  for (const std::string& title : sheet.header.cells) {
    if (purpose_of(title) == Purpose::setting || title.starts_with('(')) settings.push_back(title);
  }
  for (const std::string& title : others) {
    if (const auto column = sheet.find(title)) settings.push_back(sheet.title(*column));
  }
  return settings;
}

// Repetitions are followed by statistics of them. The median stands in where they were not kept.
void drop_aggregates(Sheet& sheet, std::size_t name) {
  constexpr std::string_view kMedian = "_median";
  const auto run_type = sheet.find("run_type");
  std::set<std::string, std::less<>> names;
  for (const Row& row : sheet.rows) names.emplace(row.at(name));
  std::vector<Row> runs;
  for (Row& row : sheet.rows) {
    const std::string whole(row.at(name));
    const std::string stem = whole.substr(0, whole.rfind('_'));
    const bool aggregate =
        run_type ? row.at(*run_type) == "aggregate"
                 : stem != whole && (names.contains(stem + "_stddev") || whole.ends_with("_BigO") ||
                                     whole.ends_with("_RMS"));
    if (aggregate && (!whole.ends_with(kMedian) || names.contains(stem))) continue;
    if (aggregate) row.set(name, stem);
    runs.push_back(std::move(row));
  }
  sheet.rows = std::move(runs);
}

void interpret_google_benchmark(Sheet& sheet, std::size_t name) {
  drop_aggregates(sheet, name);
  sheet.names_title = sheet.title(name);
  sheet.setting_titles = {{sheet.title(name)}};
  const auto real = sheet.find("real_time");
  const auto cpu = sheet.find("cpu_time");
  if (!real || !cpu) return;
  if (!sheet.find("time_unit")) {
    for (const std::size_t column : {*real, *cpu}) sheet.header.cells[column] += " (ns)";
  }
  const auto error = sheet.find("error_occurred");
  const auto skipped = sheet.find("skipped");
  const std::size_t outcome = sheet.add_column(kOutcomeRole);
  for (Row& row : sheet.rows) {
    const bool failed = truth_in(cell_under(row, error)) == true;
    if (failed) row.set(outcome, "failed");
    if (!failed && truth_in(cell_under(row, skipped)) != true) continue;
    for (const std::size_t column : {*real, *cpu}) row.set(column, "");
  }
}

void interpret_jmh(Sheet& sheet, std::size_t unit) {
  const std::size_t name = sheet.require("Benchmark");
  const std::size_t score = sheet.require("Score");
  const auto threads = sheet.find("Threads");
  // Percentiles and profilers' counters are named BENCHMARK:WHAT.
  std::erase_if(sheet.rows, [&](const Row& row) { return row.at(name).contains(":"); });
  NumberStyle style(sheet.delimiter);
  for (const Row& row : sheet.rows) style.observe(row.at(score));
  for (Row& row : sheet.rows) {
    const std::string_view written = row.at(unit);
    const auto period =
        written.starts_with("ops/") ? seconds_in_unit(written.substr(4)) : std::nullopt;
    if (!period) continue;
    const auto rate =
        sheet.reading(row, [&] { return to_number(style.plain(row.at(score), false)); });
    if (!rate || *rate <= 0) {
      sheet.refuse_row(row, "'{}' is not a throughput", row.at(score));
    }
    // The score is the sum over all threads.
    const double workers = to_number(cell_under(row, threads)).value_or(1);
    row.set(score, fmt::format("{:.9e}", workers * *period / *rate));
    row.set(unit, "s/op");
  }
  sheet.setting_titles = settings_among(sheet, {"Benchmark", "Mode"});
}

}  // namespace

void interpret_export(Sheet& sheet) {
  // Google Benchmark has no column of sizes, so a table with one has been through other hands.
  const bool sized = sheet.find("n") || sheet.find("size");
  const auto unit = sheet.find(sheet.find("Unit") ? "Unit" : "Units");
  if (!sized && has_titles(sheet, {"name", "iterations", "real_time", "cpu_time"})) {
    interpret_google_benchmark(sheet, sheet.require("name"));
  } else if (!sized && has_titles(sheet, {"Benchmark", "Time", "CPU"}) &&
             join(sheet.header.cells, "").contains("Iterations")) {
    interpret_google_benchmark(sheet, sheet.require("Benchmark"));
  } else if (unit && has_titles(sheet, {"Benchmark", "Score"})) {
    interpret_jmh(sheet, *unit);
  } else if (has_titles(sheet, {"command", "median", "user", "system"})) {
    sheet.names_title = sheet.title(sheet.require("command"));
    sheet.setting_titles = settings_among(sheet, {"command"});
  }
}

}  // namespace howbig
