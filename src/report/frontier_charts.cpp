#include <algorithm>
#include <cmath>
#include <set>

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

void mark(Curve& curve, const Station& station) {
  const Result& limit = *station.series->limit;
  if (!limit.bound()) {
    add_once(curve.remarks, "some without a bound");
    return;
  }
  const bool is_bound = limit.is<verdict::Found, verdict::Estimated>();
  (is_bound ? curve.passes : curve.rare_passes)
      .push_back({station.value, static_cast<double>(*limit.bound())});
  if (const auto* estimated = limit.as<verdict::Estimated>()) {
    curve.intervals.push_back({station.value, static_cast<double>(estimated->interval.low),
                               static_cast<double>(estimated->interval.high)});
  }
}

std::optional<Chart> frontier_of(const Figures& figures, const std::string& title,
                                 const std::string& name, std::vector<Station> stations) {
  constexpr double kWide = 20;
  Chart chart{.title = title,
              .x_label = name,
              .y_label = "largest n",
              .joined = true,
              .hollow_means = "at least"};
  Strings names;
  for (const Station& station : stations) add_once(names, station.curve);
  for (const std::string& each : names) {
    const auto tool = std::ranges::find(figures.tools, each);
    chart.curves.push_back({each, tool != figures.tools.end()
                                      ? static_cast<std::size_t>(tool - figures.tools.begin())
                                      : chart.curves.size()});
  }
  std::ranges::stable_sort(stations, {}, &Station::value);
  std::set<Size> bounds;
  for (const Station& station : stations) {
    mark(*std::ranges::find(chart.curves, station.curve, &Curve::name), station);
    if (const auto bound = station.series->limit->bound()) bounds.insert(*bound);
    chart.whole_x = chart.whole_x && station.value == std::round(station.value);
  }
  const double least = stations.front().value;
  if (bounds.empty() || least == stations.back().value) return {};
  chart.log_x = least > 0 && stations.back().value > kWide * least;
  chart.log_y = *bounds.begin() > 0 && static_cast<double>(*bounds.rbegin()) >
                                           kWide * static_cast<double>(*bounds.begin());
  return chart;
}

}  // namespace

std::vector<Chart> frontier_charts(const Figures& figures) {
  Pairs in_order;  // Each chart's title and variable.
  std::map<Pairs::value_type, std::vector<Station>> stations;
  std::map<Pairs::value_type, std::string> units;
  std::set<Pairs::value_type> with_words;
  for (const Series& series : figures.series) {
    const Cell& cell = *series.cell;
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
    if (auto chart = frontier_of(figures, key.first, key.second, stations[key])) {
      charts.push_back(std::move(*chart));
    }
  }
  return charts;
}

}  // namespace howbig
