#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "plot/axes.hpp"
#include "plot/frame.hpp"
#include "report/charts.hpp"

namespace howbig {
namespace {

struct Station {
  std::string curve;
  double value;
  const Series* series;
};

Pairs all_but(Pairs values, const std::string& name) {
  std::erase_if(values, [&](const auto& value) { return value.first == name; });
  return values;
}

// 10% or 4GiB is a number too, and its unit is the rest.
std::pair<std::optional<double>, std::string> number_and_unit(const std::string& value) {
  const std::size_t end = value.find_last_of("0123456789") + 1;
  return {to_number(value.substr(0, end)), value.substr(end)};
}

// A line joins only neighbours that both have a bound.
void mark(Chart& chart, Curve& curve, const Station& station) {
  const Series& series = *station.series;
  const Result& limit = *series.limit;
  const auto bound = limit.bound();
  const bool is_bound = limit.is<verdict::Found, verdict::Estimated>();
  Point point{
      .x = station.value, .y = static_cast<double>(bound.value_or(0)), .link = series.link()};
  if (!bound) {
    point.mark = limit.is<verdict::Failed>() ? Mark::failed : Mark::over;
  } else if (!is_bound) {
    point.mark = Mark::at_least;
  }
  const char* sign = is_bound ? (limit.is<verdict::Found>() ? "" : "about ") : "at least ";
  point.says = fmt::format("{}={:g}: {}", chart.x.variable, station.value,
                           bound ? sign + std::to_string(*bound) : "no bound");
  if (point.mark == Mark::failed) chart.explain(name_of(point.mark), "failed");
  if (point.mark == Mark::at_least) chart.explain(name_of(point.mark), "at least");
  if (curve.lines.empty() || !is_bound) curve.lines.emplace_back();
  if (is_bound) curve.lines.back().push_back({point.x, point.y});
  if (const auto* estimated = limit.as<verdict::Estimated>()) {
    curve.intervals.push_back({point.x, static_cast<double>(estimated->interval.low),
                               static_cast<double>(estimated->interval.high)});
  }
  curve.points.push_back(std::move(point));
}

// Intervals at one value would hide each other.
void stand_side_by_side(Chart& chart) {
  const auto count = static_cast<double>(chart.curves.size());
  const double step = std::min(0.02, 0.07 / count);
  for (double place = (1 - count) / 2; Curve& curve : chart.curves) {
    const auto shift = [&](double& x) { x = chart.x.at(chart.x.share(x) + place * step); };
    for (Point& point : curve.points) shift(point.x);
    for (Extent& interval : curve.intervals) shift(interval[0]);
    for (Path& line : curve.lines) {
      for (Spot& spot : line) shift(spot[0]);
    }
    place += 1;
  }
}

std::optional<Chart> frontier_of(const Figures& figures, const std::string& title,
                                 const std::string& name, const std::string& unit,
                                 std::vector<Station> stations) {
  const std::string label = unit.empty() ? name : fmt::format("{} ({})", name, trim(unit));
  Chart chart{title,
              {.label = label, .is_whole = true, .variable = name},
              {.label = "largest n", .is_whole = true}};
  for (const Station& station : stations) {
    auto curve = std::ranges::find(chart.curves, station.curve, &Curve::name);
    if (curve == chart.curves.end()) {
      // One that joins several variants of a tool looks like none of them.
      const std::size_t tool = figures.place_of(station.curve);
      curve = chart.curves.insert(
          curve, {station.curve, tool + (tool == figures.tools.size() ? chart.curves.size() : 0)});
    }
    curve->add_remarks_of(blank_curve(figures, *station.series));
  }
  std::ranges::stable_sort(stations, {}, &Station::value);
  const auto has_bound = [](const Station& station) {
    return station.series->limit->bound().has_value();
  };
  if (std::ranges::none_of(stations, has_bound) ||
      stations.front().value == stations.back().value) {
    return {};
  }
  std::vector<double> values;
  for (const Station& station : stations) {
    mark(chart, *std::ranges::find(chart.curves, station.curve, &Curve::name), station);
    chart.x.is_whole = chart.x.is_whole && station.value == std::round(station.value);
    if (values.empty() || values.back() != station.value) values.push_back(station.value);
  }
  for (Curve& curve : chart.curves) {
    std::erase_if(curve.lines, [](const Path& line) { return line.size() < 2; });
  }
  constexpr double kWide = 10;
  chart.x.is_log = values.front() > 0 && values.back() > kWide * values.front();
  frame(chart, {.strip_label = "no bound",
                .strip_is_below = true,
                .starts_at_zero = false,
                .keeps_every_x = true});
  try_ticks(chart.x, values);
  if (std::ranges::any_of(chart.curves,
                          [](const Curve& curve) { return !curve.intervals.empty(); })) {
    chart.explain("interval", "bars: 90% intervals");
    stand_side_by_side(chart);
  }
  return chart;
}

}  // namespace

std::vector<Chart> frontier_charts(const Figures& figures) {
  Pairs in_order;  // Each chart's title and variable.
  std::map<Pairs::value_type, std::vector<Station>> stations;
  std::map<Pairs::value_type, std::string> units;
  std::set<Pairs::value_type> with_words;
  for (const Series& series : figures.series) {
    const Cell& cell = series.cell();
    for (const auto& [name, value] : series.limit ? cell.values() : Pairs()) {
      const Pairs::value_type key(with_values(cell.plain_model(), all_but(cell.model_values, name)),
                                  name);
      const Pairs others = all_but(cell.tool_values, name);
      if (!stations.contains(key)) in_order.push_back(key);
      const auto [number, unit] = number_and_unit(value);
      if (!number || units.emplace(key, unit).first->second != unit) with_words.insert(key);
      stations[key].push_back(
          {others == cell.tool_values ? series.tool : with_values(cell.plain_tool(), others),
           number.value_or(0), &series});
    }
  }
  std::vector<Chart> charts;
  for (const auto& key : in_order) {
    if (with_words.contains(key)) continue;
    if (auto chart = frontier_of(figures, key.first, key.second, units[key], stations[key])) {
      charts.push_back(std::move(*chart));
    }
  }
  return charts;
}

}  // namespace howbig
