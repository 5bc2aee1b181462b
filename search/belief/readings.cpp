#include "belief/readings.hpp"

#include <algorithm>

#include "scale.hpp"

namespace howbig::planner {
namespace {

// Keeps the top readings and ever fewer below them, so that a fit takes bounded time.
std::vector<Reading> thinned(const std::vector<Reading>& readings) {
  std::vector<Reading> kept;
  std::size_t gap = 1;
  for (std::size_t back = 1; back < readings.size(); back += gap) {
    kept.push_back(readings[readings.size() - back]);
    if (kept.size() > kTuning.work.kept_whole) gap += 1 + gap / kTuning.work.thinning;
  }
  kept.push_back(readings.front());
  std::reverse(kept.begin(), kept.end());
  return kept;
}

double median_value(std::vector<Reading> readings) {
  const auto middle = readings.begin() + (std::ssize(readings) - 1) / 2;
  std::nth_element(readings.begin(), middle, readings.end(),
                   [](const Reading& a, const Reading& b) { return a.value < b.value; });
  return middle->value;
}

}  // namespace

Readings read(const Evidence& evidence, std::string_view resource, const Tuning& tuning) {
  std::vector<Reading> all;
  double least = HUGE_VAL;
  for (const auto& [n, standing] : evidence.by_size) {
    if (standing.fit != Fit::fits) continue;
    if (const auto value = amount(standing.pass->used, resource)) {
      all.push_back({position(n), *value});
      if (*value > 0) least = std::min(least, *value);
    }
  }
  if (all.empty()) return {};

  // A reading of zero is below the instrument's resolution, which the least other one bounds.
  const double resolution = least == HUGE_VAL ? tuning.guards.resolution : least / 2;
  for (Reading& reading : all) {
    if (reading.value <= 0) least = reading.value = resolution;
  }

  const bool varies = is_duration(resource);
  const double visible =
      least * (varies ? tuning.trend.visible_in_time : tuning.trend.visible_otherwise);
  auto rise = all.end();
  while (std::prev(rise)->value > visible) --rise;

  Readings readings;
  readings.varies_between_runs = varies;
  readings.floor = std::min(visible, median_value({all.begin(), rise}));
  readings.flat_count = static_cast<int>(rise - all.begin());
  readings.rising = thinned({std::prev(rise), all.end()});
  if (evidence.over && tuning.uses(Rule::read_overrun)) {
    const Trial& overrun = *evidence.at(*evidence.over).overrun;
    const auto value = amount(overrun.used, resource);
    if (overrun.completed && value > visible) {
      readings.beyond = Reading{position(overrun.n), *value};
    }
  }
  return readings;
}

}  // namespace howbig::planner
