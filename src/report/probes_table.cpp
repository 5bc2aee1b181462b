#include <algorithm>

#include "report/entries.hpp"
#include "report/tables.hpp"

namespace howbig {
namespace {

Entry reading_of(const Probe& probe, const Amounts& used, const Quantity& quantity) {
  const auto& [name, unit, most] = quantity;
  if (is_metric(name)) return {probe.metrics.contains(name) ? to_text(probe.metrics.at(name)) : ""};
  return used.contains(name) ? number_entry(legible(used.at(name) / unit.size, 4), used.at(name))
                             : Entry();
}

GridRow row_of(const Series& series, const Part& part, const Probe& probe,
               const std::vector<Quantity>& quantities) {
  Entries entries{{name_of(probe.outcome)}};
  link_to(entries.front(), series);
  entries.front().notes = series.footnotes;
  const Amounts used = probe.used();
  for (const Quantity& quantity : quantities) entries.push_back(reading_of(probe, used, quantity));
  return {{{part.cell.name.empty() ? series.name() : part.cell.name},
           scalar_entry(probe.index),
           probe.file.empty() ? scalar_entry(probe.n) : Entry{probe.file}},
          {std::move(entries)}};
}

}  // namespace

Grid probes_table(const Figures& figures, const ColumnChoice& columns) {
  Strings names{resource::kTime, resource::kMemory};
  names.append_range(columns.metrics());
  Grid grid{.title = "Probes",
            .label_titles = {"Job", "probe", "instance"},
            .groups = {{}},
            .measures = {"outcome"}};
  std::vector<Quantity> quantities;
  for (const std::string& name : columns.are_chosen() ? columns.measured() : names) {
    grid.measures.push_back(quantities.emplace_back(name, 0).title());
  }
  figures.for_each_probe([&](const Series& series, const Part& part, const Probe& probe) {
    grid.rows.push_back(row_of(series, part, probe, quantities));
  });
  say_once(grid);
  return grid;
}

}  // namespace howbig
