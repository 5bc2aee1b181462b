#include "report/charts.hpp"

#include <algorithm>
#include <cmath>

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

Curve curve_of(const Series& series, const std::string& resource, bool log_x, double unit) {
  Curve curve{series.tool};
  if (series.mixed_builds) curve.remarks = {kMixedBuilds};
  const auto limit = series.budget.find(resource);
  double least = HUGE_VAL;
  for (const auto& [size, instance] : series.measured) {
    const auto n = static_cast<double>(size);
    const auto value = resource == "time" ? instance.median_seconds : instance.median_bytes;
    const auto cheapest = resource == "time" ? instance.min_seconds : instance.min_bytes;
    if (log_x && size == 0) continue;
    if (value > 0) {
      curve.passes.push_back({n, *value / unit});
      least = std::min(least, *value / unit);
    } else if (!value && cheapest > 0) {
      curve.rare_passes.push_back({n, *cheapest / unit});
    } else if (instance.limited_by == resource && limit != series.budget.end()) {
      curve.overruns.push_back({n, limit->second / unit});
    }
  }
  if (const auto growth = series.growth.find(resource);
      growth != series.growth.end() && !curve.passes.empty()) {
    curve.formula = growth->second.formula();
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
    for (const std::string resource : {"time", "memory"}) {
      const double unit = resource == "time" ? 1 : 1 << 20;
      Chart chart{model, "size n", resource == "time" ? "time (s)" : "memory (MiB)",
                  suits_log_axis(group)};
      if (const auto budget = common_budget(group, resource)) chart.budget = *budget / unit;
      for (const Series* series : group) {
        Curve curve = curve_of(*series, resource, chart.log_x, unit);
        curve.style = style_of(figures, series->tool);
        if (!curve.passes.empty() || !curve.rare_passes.empty() || !curve.overruns.empty()) {
          chart.curves.push_back(std::move(curve));
        }
      }
      if (!chart.curves.empty()) charts.push_back(std::move(chart));
    }
  }
  return charts;
}

std::vector<Chart> cactus_charts(const Figures& figures) {
  const bool any_fixed =
      std::any_of(figures.series.begin(), figures.series.end(),
                  [](const Series& series) { return !series.instances.empty(); });
  std::map<std::string, Attempts> by_tool;
  std::vector<const Series*> all;
  for (const Series& series : figures.series) {
    all.push_back(&series);
    Attempts& attempts = by_tool[series.tool];
    attempts.given += series.instances.size();
    attempts.mixed_builds = attempts.mixed_builds || series.mixed_builds;
    for (const auto& [n, instance] : any_fixed ? series.instances : series.measured) {
      attempts.add(instance);
    }
  }
  const bool given_alike = std::all_of(by_tool.begin(), by_tool.end(), [&](const auto& other) {
    return other.second.given == by_tool.begin()->second.given;
  });
  Chart chart{"", "instances solved", "time for each (s)", false, true, common_budget(all, "time")};
  for (const std::string& tool : figures.tools) {
    if (by_tool[tool].solved.empty()) continue;
    chart.curves.push_back(cactus_curve(tool, by_tool[tool], given_alike));
    chart.curves.back().style = style_of(figures, tool);
  }
  if (chart.curves.empty()) return {};
  return {chart};
}

}  // namespace howbig
