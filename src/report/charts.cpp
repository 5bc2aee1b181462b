#include "report/charts.hpp"

#include <algorithm>

namespace howbig {

Curve blank_curve(const Figures& figures, const Series& series) {
  Curve curve{series.tool, figures.place_of(series.tool)};
  if (series.mixed_builds) curve.remarks.emplace_back("mixed builds");
  if (figures.mixed_hardware) curve.remarks.emplace_back("mixed hardware");
  for (const Part* part : series.parts) {
    if (part->state != JobState::done) {
      add_once(curve.remarks, part->state == JobState::error ? "error" : "unfinished");
    }
  }
  return curve;
}

std::vector<Chart> main_charts(const Figures& figures, const ColumnChoice& columns) {
  const std::vector<Chart> frontiers = frontier_charts(figures);
  const auto is_on_a_frontier = [&](const Series* series) {
    return series->limit &&
           std::ranges::any_of(series->cell().model_values, [&](const auto& value) {
             return std::ranges::any_of(
                 frontiers, [&](const Chart& chart) { return chart.x.variable == value.first; });
           });
  };
  std::vector<Chart> charts = frontiers;
  std::ranges::move(scatter_charts(figures), std::back_inserter(charts));
  for (const auto& model : figures.by_model()) {
    if (std::ranges::any_of(model, is_on_a_frontier)) continue;
    std::ranges::move(growth_charts(figures, model, columns), std::back_inserter(charts));
  }
  return charts;
}

}  // namespace howbig
