#include "belief/readings.hpp"

#include <algorithm>

#include "scale.hpp"

namespace howbig::planner {
namespace {

// Keeps the top readings and ever fewer below them, so that a fit takes bounded time.
std::vector<Reading> thinned(const std::vector<Reading>& readings) {
  if (readings.empty()) return {};
  std::vector<Reading> kept;
  std::size_t gap = 1;
  for (std::size_t back = 1; back < readings.size(); back += gap) {
    kept.push_back(readings[readings.size() - back]);
    if (kept.size() > kTuning.work.kept_whole) gap += 1 + gap / kTuning.work.thinning;
  }
  kept.push_back(readings.front());
  std::ranges::reverse(kept);
  return kept;
}

double median_value(std::vector<Reading> readings) {
  const auto middle = readings.begin() + (std::ssize(readings) - 1) / 2;
  std::ranges::nth_element(readings, middle, {}, &Reading::value);
  return middle->value;
}

std::vector<Reading> passes(const Evidence& evidence, std::string_view resource) {
  std::vector<Reading> all;
  double least = HUGE_VAL;
  for (const auto& [n, value] : evidence.passes(resource)) {
    all.push_back({position(n), value});
    if (value > 0) least = std::min(least, value);
  }
  // A reading of zero is below the instrument's resolution, which the least other one bounds.
  const double resolution = least == HUGE_VAL ? kTuning.guards.resolution : least / 2;
  for (Reading& reading : all) reading.value = std::max(reading.value, resolution);
  return all;
}

bool is_mostly_start_up(const Evidence& evidence, const Tuning& tuning) {
  const auto times = evidence.passes(resource::kTime);
  if (times.empty()) return false;
  const double first = times.begin()->second;
  return first > tuning.leap.slow_start && times.rbegin()->second < 2 * first;
}

}  // namespace

Readings read(const Evidence& evidence, std::string_view resource, const Amounts& budget,
              const Tuning& tuning) {
  const std::vector<Reading> all = passes(evidence, resource);
  if (all.empty()) return {};

  Readings readings{.floor = std::ranges::min(all, {}, &Reading::value).value,
                    .varies_between_runs = is_duration(resource)};
  // What is counted is exact, so a rise that matters to the budget shows beside any start-up.
  const double matters =
      readings.varies_between_runs
          ? HUGE_VAL
          : tuning.trend.visible_of_limit * amount(budget, resource).value_or(HUGE_VAL);
  readings.visible = std::min(tuning.trend.visible * readings.floor, matters);
  readings.like_a_batch = !readings.varies_between_runs && tuning.uses(Rule::leap) &&
                          is_mostly_start_up(evidence, tuning);
  const auto first_rising = [&] {
    auto first = all.end();
    while (std::prev(first)->value > readings.floor + readings.visible) --first;
    return first;
  };
  // The least of many noisy readings is too low for a floor.
  readings.floor =
      std::min(readings.floor + readings.visible, median_value({all.begin(), first_rising()}));
  readings.flat = thinned({all.begin(), first_rising()});
  readings.rising = thinned({first_rising(), all.end()});

  if (evidence.over && tuning.uses(Rule::read_overrun)) {
    const Trial& overrun = *evidence.at(*evidence.over).overrun;
    const auto value = amount(overrun.used, resource);
    if (overrun.completed && value > readings.floor + readings.visible) {
      readings.beyond = Reading{position(overrun.n), *value};
    }
  }
  return readings;
}

}  // namespace howbig::planner
