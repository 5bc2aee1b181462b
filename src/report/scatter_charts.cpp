#include <algorithm>

#include <fmt/format.h>

#include "order/units.hpp"
#include "plot/axes.hpp"
#include "report/charts.hpp"
#include "report/score.hpp"

namespace howbig {
namespace {

std::optional<double> seconds_of(const Series& series, const Instance& instance) {
  constexpr double kTick = 1e-4;  // CPU time may read 0.
  const auto median = instance.median_of(limited_time(series.budget));
  return median ? std::optional(std::max(*median, kTick)) : std::nullopt;
}

// All of a model's plots have one axis. Past its ticks and its limit is a place for the unsolved.
struct Scale {
  Axis axis{.is_log = true};
  double edge = 0;
  double unsolved = 0;

  explicit Scale(const std::vector<const Series*>& model) {
    std::vector<double> times;
    for (const Series* series : model) {
      if (const char* time = limited_time(series->budget); series->budget.contains(time)) {
        times.push_back(series->budget.at(time));
      }
      for (const auto& [file, instance] : series->files) {
        if (const auto seconds = seconds_of(*series, instance)) times.push_back(*seconds);
      }
    }
    edge = times.empty() ? 1 : std::ranges::max(times);
    times.push_back(edge / 3);
    span(axis, times, 0.04);
    axis.high = edge;
    add_ticks(axis, true);
    axis.scale_end = edge;
    unsolved = axis.at(1.08);
    axis.high = axis.at(1.16);
  }
};

Chart scatter_of(const Figures& figures, const Series& across, const Series& up,
                 const Scale& scale) {
  const auto text = [](std::optional<double> seconds) {
    return seconds ? format_duration(*seconds) : "not solved";
  };
  Curve curve{"", figures.place_of(up.tool)};
  for (const auto& [file, first] : across.files) {
    const auto second = up.files.find(file);
    if (second == up.files.end() || !first.fit || !second->second.fit) continue;
    const auto x = seconds_of(across, first);
    const auto y = seconds_of(up, second->second);
    curve.points.push_back({.x = x.value_or(scale.unsolved),
                            .y = y.value_or(scale.unsolved),
                            .says = fmt::format("{}: {} against {}", file, text(y), text(x)),
                            .link = up.link(file)});
  }
  constexpr std::size_t kCrowd = 150;
  for (Point& point : curve.points) {
    point.mark = curve.points.size() > kCrowd ? Mark::faint : Mark::plain;
  }
  Chart chart{.title = across.model,
              .x = scale.axis,
              .y = scale.axis,
              .curves = {curve},
              .is_square = true};
  chart.x.label = blank_curve(figures, across).remarked_name() + " (s)";
  chart.y.label = blank_curve(figures, up).remarked_name() + " (s)";
  const auto [low, edge, high] = std::tuple(scale.axis.low, scale.edge, scale.axis.high);
  chart.guides = {
      {{low, low}, {edge, edge}}, {{low, edge}, {high, edge}}, {{edge, low}, {edge, high}}};
  chart.explain("edge", "beyond the dashed lines: not solved");
  return chart;
}

}  // namespace

std::vector<Chart> scatter_charts(const Figures& figures) {
  std::vector<Chart> charts;
  for (auto& model : figures.by_model()) {
    std::erase_if(model, [](const Series* series) { return series->files.empty(); });
    if (model.size() < 2) continue;
    const Scale scale(model);
    for (std::size_t i = 1; i < model.size(); ++i) {
      Chart chart = scatter_of(figures, *model.front(), *model[i], scale);
      if (!chart.curves.front().points.empty()) charts.push_back(std::move(chart));
    }
  }
  return charts;
}

}  // namespace howbig
