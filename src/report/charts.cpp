#include "report/charts.hpp"

#include <algorithm>
#include <cmath>

#include "order/units.hpp"

namespace howbig {
namespace {

constexpr const char* kMixedBuilds = "mixed builds";

std::size_t style_of(const Figures& figures, const std::string& tool) {
  return static_cast<std::size_t>(std::find(figures.tools.begin(), figures.tools.end(), tool) -
                                  figures.tools.begin());
}

// A polynomial is straight on a logarithmic axis, and an exponential on a linear one.
bool suits_log_axis(const std::vector<const Series*>& group) {
  constexpr Size kFewSizes = 50;
  bool wide = false;
  for (const Series* series : group) {
    if (series->measured.empty()) continue;
    for (const auto& [resource, growth] : series->growth) {
      if (growth.law == Growth::Law::exponential) return false;
    }
    const Size last = series->measured.rbegin()->first;
    wide = wide || (last > kFewSizes && last / 10 >= series->measured.begin()->first);
  }
  return wide;
}

Points sample(const Growth& growth, double from, double to, bool log_x, double unit) {
  constexpr int kSteps = 40;
  Points points;
  for (int step = 0; step <= kSteps; ++step) {
    const double share = static_cast<double>(step) / kSteps;
    const double n = log_x ? from * std::pow(to / from, share) : std::lerp(from, to, share);
    points.push_back({n, growth.at(n) / unit});
  }
  return points;
}

bool overran_a_known_limit(const Series& series, const Instance& instance) {
  const auto limit = series.budget.find(instance.limited_by);
  return limit != series.budget.end() && limit->second > 0;
}

Curve curve_of(const Series& series, const std::string& resource, bool log_x, double unit) {
  Curve curve{series.tool};
  if (series.mixed_builds) curve.remarks = {kMixedBuilds};
  for (const Trial& draw : series.draws) {
    const auto n = static_cast<double>(draw.n);
    const auto used = draw.used.find(resource);
    if (log_x && draw.n == 0) continue;
    if (draw.fit == Fit::fits && used != draw.used.end() && used->second > 0) {
      curve.passes.push_back({n, used->second / unit});
    } else if (draw.limited_by == resource && series.budget.contains(resource)) {
      curve.overruns.push_back({n, series.budget.at(resource) / unit});
    }
  }
  if (!series.draws.empty()) return curve;
  double least = HUGE_VAL;
  for (const auto& [size, instance] : series.measured) {
    const auto n = static_cast<double>(size);
    if (log_x && size == 0) continue;
    if (const auto median = instance.medians.find(resource); median != instance.medians.end()) {
      if (median->second <= 0) continue;
      curve.passes.push_back({n, median->second / unit});
      least = std::min(least, median->second / unit);
    } else if (instance.cheapest.contains(resource) && instance.cheapest.at(resource) > 0) {
      curve.rare_passes.push_back({n, instance.cheapest.at(resource) / unit});
    } else if (instance.limited_by == resource && overran_a_known_limit(series, instance)) {
      curve.overruns.push_back({n, series.budget.at(resource) / unit});
    }
  }
  if (const auto growth = series.growth.find(resource);
      growth != series.growth.end() && !curve.passes.empty()) {
    curve.formula = growth->second.formula();
    curve.margin = growth->second.margin();
    curve.fitted =
        sample(growth->second, curve.passes.front()[0], curve.passes.back()[0], log_x, unit);
    std::erase_if(curve.fitted, [&](const auto& point) {
      return !(point[1] >= least / 2 && std::isfinite(point[1]));
    });
  }
  return curve;
}

std::optional<double> common_budget(const std::vector<const Series*>& group,
                                    const std::string& resource) {
  std::optional<double> common;
  for (const Series* series : group) {
    if (series->budget.empty()) continue;
    const auto limit = series->budget.find(resource);
    if (limit == series->budget.end() || limit->second != common.value_or(limit->second)) return {};
    common = limit->second;
  }
  return common;
}

bool is_blank(const Curve& curve) {
  return curve.passes.empty() && curve.rare_passes.empty() && curve.overruns.empty();
}

bool has_points(const Chart& chart) {
  return !std::all_of(chart.curves.begin(), chart.curves.end(), is_blank);
}

// With a curve for each series, blank or not.
Chart chart_of(const Figures& figures, const std::vector<const Series*>& group,
               const std::string& resource) {
  const double unit = is_bytes(resource) ? 1 << 20 : 1;
  Chart chart{group.front()->model, "size n", replace_all(resource, "_", " "),
              suits_log_axis(group)};
  if (is_bytes(resource)) chart.y_label += " (MiB)";
  if (!is_metric(resource) && is_duration(resource)) chart.y_label += " (s)";
  if (const auto budget = common_budget(group, resource); budget > 0) chart.budget = *budget / unit;
  for (const Series* series : group) {
    chart.curves.push_back(curve_of(*series, resource, chart.log_x, unit));
    chart.curves.back().style = style_of(figures, series->tool);
  }
  return chart;
}

double above_all(const Chart& chart) {
  double top = chart.budget.value_or(0);
  for (const Curve& curve : chart.curves) {
    for (const Points* points : {&curve.passes, &curve.rare_passes, &curve.overruns}) {
      for (const auto& [n, cost] : *points) top = std::max(top, cost);
    }
  }
  return top > 0 ? 2 * top : 1;
}

// A program's own limit, or the machine's, has no height on any chart. So its cross stands above
// all else, on the chart of memory if that ran out and was measured, and the key says so.
void add_other_overruns(std::map<std::string, Chart>& charts, const Strings& resources,
                        const std::vector<const Series*>& group) {
  std::map<std::string, double> heights;
  for (const auto& [name, chart] : charts) {
    if (has_points(chart)) heights[name] = above_all(chart);
  }
  if (heights.empty()) heights[resource::kTime] = above_all(charts.at(resource::kTime));
  const auto shown = [&](const std::string& name) { return heights.contains(name); };
  const std::string first = *std::find_if(resources.begin(), resources.end(), shown);
  for (std::size_t i = 0; i < group.size(); ++i) {
    for (const auto& [n, instance] : group[i]->measured) {
      if (instance.fit != Fit::over || overran_a_known_limit(*group[i], instance)) continue;
      const bool memout = instance.is(Outcome::memout);
      const bool of_host = memout && instance.limited_by != resource::kGpuMemory;
      const std::string home = of_host && shown(resource::kMemory) ? resource::kMemory : first;
      if (charts.at(home).log_x && n == 0) continue;
      Curve& curve = charts.at(home).curves.at(i);
      curve.overruns.push_back({static_cast<double>(n), heights.at(home)});
      add_once(curve.remarks, memout ? "top ×: out of memory" : "top ×: another limit");
    }
  }
}

struct Attempts {
  std::vector<std::pair<double, bool>> solved;  ///< Each time, and whether it is a median.
  std::size_t given = 0;
  std::size_t not_run = 0;
  bool mixed_builds = false;

  void add(const Instance& instance) {
    const auto seconds = instance.median_seconds ? instance.median_seconds : instance.min_seconds;
    if (seconds > 0) solved.emplace_back(*seconds, instance.median_seconds.has_value());
    not_run += instance.runs == 0 ? 1 : 0;
  }
};

// A tool that was given fewer instances, or did not run some, must not look as if it failed them.
Curve cactus_curve(const std::string& tool, Attempts attempts, bool given_alike) {
  Curve curve{tool};
  if (!given_alike) curve.remarks.push_back("of " + std::to_string(attempts.given));
  if (attempts.not_run > 0) curve.remarks.push_back(std::to_string(attempts.not_run) + " not run");
  if (attempts.mixed_builds) curve.remarks.emplace_back(kMixedBuilds);
  std::sort(attempts.solved.begin(), attempts.solved.end());
  for (double count = 0; const auto& [seconds, is_median] : attempts.solved) {
    (is_median ? curve.passes : curve.rare_passes).push_back({++count, seconds});
  }
  return curve;
}

}  // namespace

std::string Curve::remark() const {
  return remarks.empty() ? "" : " (" + join(remarks, ", ") + ")";
}

std::vector<Chart> growth_charts(const Figures& figures) {
  std::map<std::string, std::vector<const Series*>> by_model;
  for (const Series& series : figures.series) by_model[series.model].push_back(&series);
  std::vector<Chart> charts;
  for (const std::string& model : figures.models) {
    const auto& group = by_model[model];
    if (group.empty()) continue;
    Strings resources{resource::kTime, resource::kMemory};
    for (const Series* series : group) {
      for (const auto& [name, limit] : series->budget) add_once(resources, name);
    }
    std::map<std::string, Chart> by_resource;
    for (const std::string& name : resources) by_resource[name] = chart_of(figures, group, name);
    add_other_overruns(by_resource, resources, group);
    for (const std::string& name : resources) {
      Chart& chart = by_resource[name];
      std::erase_if(chart.curves, is_blank);
      if (!chart.curves.empty()) charts.push_back(std::move(chart));
    }
  }
  return charts;
}

std::vector<Chart> main_charts(const Figures& figures) {
  std::vector<Chart> charts = frontier_charts(figures);
  Figures others = figures;
  std::erase_if(others.series, [&](const Series& series) {
    return std::ranges::any_of(series.cell->model_values, [&](const auto& value) {
      return series.limit && std::ranges::count(charts, value.first, &Chart::x_label) > 0;
    });
  });
  std::ranges::move(scatter_charts(figures), std::back_inserter(charts));
  std::ranges::move(growth_charts(others), std::back_inserter(charts));
  return charts;
}

std::vector<Chart> cactus_charts(const Figures& figures) {
  const bool any_fixed = std::any_of(
      figures.series.begin(), figures.series.end(),
      [](const Series& series) { return !series.instances.empty() || !series.files.empty(); });
  // Sizes have no place among files.
  const bool any_files = std::ranges::any_of(
      figures.series, [](const Series& series) { return !series.files.empty(); });
  std::map<std::string, Attempts> by_tool;
  std::vector<const Series*> all;
  for (const Series& series : figures.series) {
    if (any_files && series.files.empty()) continue;
    all.push_back(&series);
    Attempts& attempts = by_tool[series.tool];
    attempts.given += series.instances.size() + series.files.size();
    for (const auto& [file, instance] : series.files) attempts.add(instance);
    attempts.mixed_builds = attempts.mixed_builds || series.mixed_builds;
    for (const auto& [n, instance] : any_fixed ? series.instances : series.measured) {
      attempts.add(instance);
    }
  }
  const bool given_alike = std::all_of(by_tool.begin(), by_tool.end(), [&](const auto& other) {
    return other.second.given == by_tool.begin()->second.given;
  });
  Chart chart{"",
              "instances solved",
              "time for each (s)",
              false,
              true,
              common_budget(all, resource::kTime)};
  for (const std::string& tool : figures.tools) {
    if (by_tool[tool].solved.empty()) continue;
    chart.curves.push_back(cactus_curve(tool, by_tool[tool], given_alike));
    chart.curves.back().style = style_of(figures, tool);
  }
  if (chart.curves.empty()) return {};
  return {chart};
}

}  // namespace howbig
