#include "report/tables.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "order/units.hpp"

namespace howbig {
namespace {

// Tools stand side by side while they fit across a page, and otherwise one below another.
bool side_by_side(const Figures& figures) {
  constexpr std::size_t kMostAcross = 6;
  return figures.tools.size() <= kMostAcross && figures.models != Strings{""};
}

using Line = std::vector<const Series*>;

// The series that share a row: one for each tool (null if it has none), or just one.
std::vector<Line> lines_of(const Figures& figures) {
  std::vector<Line> lines;
  std::map<std::string, std::size_t> by_model;
  for (const Series& series : figures.series) {
    if (!side_by_side(figures)) {
      lines.push_back({&series});
      continue;
    }
    const auto [line, is_new] = by_model.emplace(series.model, lines.size());
    if (is_new) lines.emplace_back(figures.tools.size());
    const auto tool = std::find(figures.tools.begin(), figures.tools.end(), series.tool);
    lines[line->second][static_cast<std::size_t>(tool - figures.tools.begin())] = &series;
  }
  return lines;
}

Table frame(const Figures& figures, std::string title, const Strings& labels,
            const Strings& columns) {
  Table table{std::move(title)};
  if (figures.models != Strings{""}) table.header.emplace_back("Model");
  if (!side_by_side(figures)) table.header.emplace_back("Tool");
  table.label_columns = table.header.size();
  table.header.insert(table.header.end(), labels.begin(), labels.end());
  if (side_by_side(figures)) table.groups = figures.tools;
  table.shared_columns = table.header.size();
  for (std::size_t i = 0; i < std::max<std::size_t>(table.groups.size(), 1); ++i) {
    table.header.insert(table.header.end(), columns.begin(), columns.end());
  }
  return table;
}

std::vector<TableCell>& start_row(Table& table, const Figures& figures, const Line& line) {
  const Series& any = **std::find_if(line.begin(), line.end(),
                                     [](const Series* series) { return series != nullptr; });
  auto& row = table.rows.emplace_back();
  if (figures.models != Strings{""}) row.push_back({any.model});
  if (!side_by_side(figures)) row.push_back({any.tool});
  return row;
}

std::vector<TableCell> limit_cells(const Series* series) {
  if (series == nullptr || !series->limit) return {{"n/a"}, {""}, {""}};
  const Result& result = *series->limit;
  const auto size = result.estimate ? result.estimate : result.largest;
  std::string bound = size ? std::to_string(*size) : "–";
  std::string cause = replace_all(result.limited_by, "_", " ");
  if (result.status == "estimated") {
    bound = fmt::format("≈ {} ({}–{})", bound, *result.low, *result.high);
  } else if (result.status == "none") {
    bound = "none";
  } else if (result.status != "found") {
    if (size && result.status != "failed") bound = "≥ " + bound;
    cause = result.status == "max" ? "largest allowed"
                                   : replace_all(result.status, "searching", "unfinished");
  }
  const auto growth = series->growth.find(result.limited_by == "memory" ? "memory" : "time");
  return {{bound, size ? std::optional(static_cast<double>(*size)) : std::nullopt},
          {cause},
          {growth != series->growth.end() ? growth->second.formula() : "", {}, true}};
}

int decimals_for(double value) {
  return value > 0 ? std::clamp(2 - static_cast<int>(std::floor(std::log10(value))), 0, 4) : 0;
}

std::vector<TableCell> instance_cells(const Series* series, Size n) {
  if (series == nullptr || !series->instances.contains(n)) return {{"n/a"}, {""}};
  const Instance& instance = series->instances.at(n);
  if (instance.status != "ok") {
    const bool inferred = instance.status == "inferred";
    std::string text = inferred ? outcome_name(overrun_of(instance.limited_by)) : instance.status;
    if (text == "memout") text = "out of memory";
    if (text == "cpuout") text = "timeout";
    if (text == "over") text = "over budget";
    if (instance.passes > 0) text += fmt::format(" [{}/{}]", instance.passes, instance.runs);
    return {{inferred ? "(" + text + ")" : text, 1e300}, {""}};
  }
  std::vector<TableCell> cells{{"", instance.median_seconds}, {"", instance.median_bytes}};
  if (instance.median_seconds) {
    const int decimals = decimals_for(*instance.median_seconds);
    cells[0].text = fmt::format("{:.{}f}", *instance.median_seconds, decimals);
    if (instance.passes > 1) {
      cells[0].text +=
          fmt::format(" ± {:.{}f}", (*instance.max_seconds - *instance.min_seconds) / 2, decimals);
    }
  }
  if (instance.passes < instance.runs) {
    cells[0].text += fmt::format(" [{}/{}]", instance.passes, instance.runs);
  }
  if (instance.median_bytes) {
    const double mebibytes = *instance.median_bytes / (1 << 20);
    cells[1].text = fmt::format("{:.{}f}", mebibytes, std::min(1, decimals_for(mebibytes)));
  }
  return cells;
}

void append(std::vector<TableCell>& row, const std::vector<TableCell>& cells) {
  row.insert(row.end(), cells.begin(), cells.end());
}

}  // namespace

Strings Table::flat_header() const {
  Strings flat = header;
  for (std::size_t column = shared_columns; !groups.empty() && column < flat.size(); ++column) {
    flat[column] = groups[(column - shared_columns) / group_width()] + ": " + flat[column];
  }
  return flat;
}

Table limits_table(const Figures& figures) {
  Table table = frame(figures, "Limits", {}, {"largest", "limited by", "growth"});
  table.legend = "The largest size that ran within the budget.";
  for (const Line& line : lines_of(figures)) {
    if (std::none_of(line.begin(), line.end(),
                     [](const Series* s) { return s != nullptr && s->limit; })) {
      continue;
    }
    auto& row = start_row(table, figures, line);
    for (const Series* series : line) append(row, limit_cells(series));
  }
  return table;
}

Table instances_table(const Figures& figures) {
  Table table = frame(figures, "Instances", {"n"}, {"time (s)", "MiB"});
  table.legend =
      "Median ± half the range of the runs; [passes/runs] where some did not pass. "
      "Outcomes in parentheses are inferred from a smaller size.";
  for (const Line& line : lines_of(figures)) {
    std::set<Size> sizes;
    for (const Series* series : line) {
      if (series == nullptr) continue;
      for (const auto& [n, instance] : series->instances) sizes.insert(n);
    }
    for (const Size n : sizes) {
      auto& row = start_row(table, figures, line);
      row.push_back({std::to_string(n), static_cast<double>(n)});
      for (const Series* series : line) append(row, instance_cells(series, n));
    }
  }
  return table;
}

}  // namespace howbig
