#include "report/tables.hpp"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "order/units.hpp"
#include "report/magnitudes.hpp"
#include "report/score.hpp"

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

// The law of the resource that the row names. Where it names none of the budget, the cell does.
TableCell growth_cell(const Series& series, bool names_resource) {
  const std::string& cause = series.limit->limited_by;
  Strings candidates;
  if (series.budget.contains(cause)) {
    candidates = {cause};
  } else if (is_bytes(cause)) {
    candidates = {cause == resource::kMachineMemory ? resource::kMemory : cause};
  } else {
    for (const auto& [resource, limit] : series.budget) {
      candidates.insert(resource == resource::kTime ? candidates.begin() : candidates.end(),
                        resource);
    }
  }
  for (const std::string& resource : candidates) {
    const auto growth = series.growth.find(resource);
    if (growth == series.growth.end()) continue;
    const bool evident = names_resource && resource == cause;
    return {evident ? "" : replace_all(resource, "_", " ") + ": ",
            {},
            growth->second.formula(),
            growth->second.margin()};
  }
  return {};
}

std::string beside_size(const StringMap& computed) {
  Pairs values;
  for (const auto& [name, text] : computed) {
    const auto number = to_integer(text) ? std::nullopt : to_number(text);
    values.emplace_back(name, number ? fmt::format("{:.4g}", *number) : text);
  }
  return values.empty() ? "" : " (" + with_values("", values) + ")";
}

std::vector<TableCell> limit_cells(const Series* series, bool names_chance) {
  if (series == nullptr || !series->limit) return {{"n/a"}, {""}, {""}};
  const Result& result = *series->limit;
  const auto size = result.bound();
  std::string bound = size ? std::to_string(*size) : "–";
  std::string cause = replace_all(result.limited_by, "_", " ");
  const bool names_resource = result.is<verdict::Found, verdict::None, verdict::Estimated>();
  if (const auto* estimated = result.as<verdict::Estimated>()) {
    bound = fmt::format("≈ {} ({}–{})", bound, estimated->interval.low, estimated->interval.high);
  } else if (result.is<verdict::None>()) {
    bound = "none";
  } else if (!names_resource) {
    if (size && !result.is<verdict::Failed>()) bound = "≥ " + bound;
    cause = result.is_final() ? result.status() : verdict::Unfinished::kName;
    if (result.is<verdict::Max>()) cause = "largest allowed";
    if (series->gap) cause = name_of(*series->gap);
  }
  bound += beside_size(result.computed);
  if (names_chance && result.chance) bound += fmt::format(" at {:g}%", 100 * *result.chance);
  return {{bound, size ? std::optional(static_cast<double>(*size)) : std::nullopt},
          {cause},
          growth_cell(*series, names_resource)};
}

struct ColumnUnits {
  Unit time;
  Unit memory;
};

ColumnUnits units_for(const Figures& figures) {
  double seconds = 0;
  double bytes = 0;
  for (const Series& series : figures.series) {
    for (const auto& [n, instance] : series.instances) {
      seconds = std::max(seconds, instance.median_seconds.value_or(0));
      bytes = std::max(bytes, instance.median_bytes.value_or(0));
    }
  }
  return {time_unit(seconds), memory_unit(bytes)};
}

std::string status_text(const Instance& instance) {
  if (instance.is(Outcome::ok)) return "fits";
  if (instance.is(Outcome::memout)) return "out of memory";
  if (instance.is(Outcome::cpuout)) return "timeout";
  return instance.is(Outcome::over) ? "over budget" : instance.status_name();
}

TableCell time_cell(const Instance& instance, const Unit& unit) {
  TableCell cell{status_text(instance)};
  if (instance.median_seconds) {
    const double spread = (*instance.max_seconds - *instance.min_seconds) / 2 / unit.size;
    cell = {
        legible(*instance.median_seconds / unit.size, 3,
                instance.passes > 1 && !instance.is_random ? std::optional(spread) : std::nullopt),
        instance.median_seconds};
  } else if (instance.runs > 0) {
    cell.rank = instance.fit == Fit::fits ? 1e299 : 1e300;
  }
  if (instance.is_random || (instance.passes > 0 && instance.passes < instance.runs)) {
    cell.text += fmt::format(" [{}/{}]", instance.passes, instance.runs);
  }
  return cell;
}

std::vector<TableCell> instance_cells(const Series* series, Size n, const ColumnUnits& units) {
  if (series == nullptr || !series->instances.contains(n)) return {{"n/a"}, {""}};
  const Instance& instance = series->instances.at(n);
  TableCell memory{"", instance.median_bytes};
  if (instance.median_bytes) {
    const double amount = *instance.median_bytes / units.memory.size;
    memory.text = legible(amount, amount < 10 ? 2 : 3);
  }
  return {time_cell(instance, units.time), memory};
}

// What all the tools of a row compute for its size.
StringMap computed_alike(const Line& line, Size n) {
  std::set<StringMap> all;
  for (const Series* series : line) {
    if (series != nullptr) all.insert(computed_at(series->formulas, n));
  }
  return all.size() == 1 ? *all.begin() : StringMap();
}

std::vector<TableCell> score_cells(const Series* series) {
  if (series == nullptr || series->files.empty()) return {{"n/a"}, {""}};
  const Score score = score_of(series->files, series->budget);
  Strings parts{fmt::format("{}/{}", score.solved, score.files)};
  if (score.failed > 0) parts.push_back(fmt::format("{} failed", score.failed));
  if (score.not_run > 0) parts.push_back(fmt::format("{} not run", score.not_run));
  return {{join(parts, ", "), score.solved},
          {score.par2 ? legible(*score.par2, 3) : "–", score.par2}};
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
  std::set<double> chances;
  for (const Series& series : figures.series) {
    if (series.limit && series.limit->chance) chances.insert(100 * *series.limit->chance);
  }
  for (const Line& line : lines_of(figures)) {
    if (std::none_of(line.begin(), line.end(),
                     [](const Series* s) { return s != nullptr && s->limit; })) {
      continue;
    }
    auto& row = start_row(table, figures, line);
    for (const Series* series : line) append(row, limit_cells(series, chances.size() > 1));
  }
  if (!chances.empty()) {
    table.legend += fmt::format(
        " For random instances, the estimated size at which {:g}% do, with its 90% interval.",
        fmt::join(chances, "% or "));
  }
  return table;
}

Table files_table(const Figures& figures) {
  Table table = frame(figures, "Files", {}, {"solved", "PAR-2 (s)"});
  table.legend =
      "PAR-2 is the mean time, with twice the time limit for each file that was not solved.";
  for (const Line& line : lines_of(figures)) {
    if (std::ranges::none_of(line,
                             [](const Series* s) { return s != nullptr && !s->files.empty(); })) {
      continue;
    }
    auto& row = start_row(table, figures, line);
    for (const Series* series : line) append(row, score_cells(series));
  }
  return table;
}

Table instances_table(const Figures& figures) {
  const ColumnUnits units = units_for(figures);
  Table table =
      frame(figures, "Instances", {"n"}, {"time (" + units.time.name + ")", units.memory.name});
  table.legend =
      "Median ± half the range of the passes; [passes/runs] where some did not pass, and no "
      "median unless most did.";
  if (std::ranges::any_of(figures.series,
                          [](const Series& series) { return !series.draws.empty(); })) {
    table.legend += " For random instances, [solved/instances].";
  }
  for (const Line& line : lines_of(figures)) {
    std::set<Size> sizes;
    for (const Series* series : line) {
      if (series == nullptr) continue;
      for (const auto& [n, instance] : series->instances) sizes.insert(n);
    }
    for (const Size n : sizes) {
      auto& row = start_row(table, figures, line);
      row.push_back(
          {std::to_string(n) + beside_size(computed_alike(line, n)), static_cast<double>(n)});
      for (const Series* series : line) append(row, instance_cells(series, n, units));
    }
  }
  return table;
}

}  // namespace howbig
