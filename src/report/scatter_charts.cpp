#include <algorithm>

#include <fmt/format.h>

#include "report/charts.hpp"
#include "report/score.hpp"

namespace howbig {
namespace {

// A file that was not solved stands at the limit, or else above all that were.
double unsolved_seconds(const Series& series) {
  const char* time = limited_time(series.budget);
  if (series.budget.contains(time)) return series.budget.at(time);
  double longest = 0;
  for (const auto& [file, instance] : series.files) {
    longest = std::max(longest, instance.median_seconds.value_or(0));
  }
  return longest > 0 ? 2 * longest : 1;
}

double seconds_of(const Series& series, const Instance& instance, double unsolved) {
  constexpr double kTick = 1e-4;  // CPU time may read 0.
  const auto median = instance.medians.find(limited_time(series.budget));
  return median != instance.medians.end() ? std::max(median->second, kTick) : unsolved;
}

Chart scatter_of(const Series& across, const Series& up) {
  const double right = unsolved_seconds(across);
  const double top = unsolved_seconds(up);
  Curve curve{"files"};
  for (const auto& [file, x] : across.files) {
    const auto y = up.files.find(file);
    if (y == up.files.end() || !x.fit || !y->second.fit) continue;
    (x.fit == Fit::fits && y->second.fit == Fit::fits ? curve.passes : curve.overruns)
        .push_back({seconds_of(across, x, right), seconds_of(up, y->second, top)});
  }
  curve.remarks = {fmt::format("{} of {} solved by both", curve.passes.size(),
                               curve.passes.size() + curve.overruns.size())};
  return {.title = across.model,
          .x_label = across.tool + " (s)",
          .y_label = up.tool + " (s)",
          .log_x = true,
          .curves = {curve},
          .whole_x = false,
          .diagonal = true};
}

}  // namespace

std::vector<Chart> scatter_charts(const Figures& figures) {
  std::map<std::string, const Series*> firsts;
  std::vector<Chart> charts;
  for (const Series& series : figures.series) {
    if (series.files.empty()) continue;
    const auto [first, is_new] = firsts.emplace(series.model, &series);
    if (is_new) continue;
    Chart chart = scatter_of(*first->second, series);
    if (!chart.curves.front().passes.empty() || !chart.curves.front().overruns.empty()) {
      charts.push_back(std::move(chart));
    }
  }
  return charts;
}

}  // namespace howbig
