// Estimates of what has not been run: a size's cost, and a bound that is too expensive to prove.
#include <algorithm>
#include <cmath>

#include "belief/belief.hpp"
#include "scale.hpp"

namespace howbig {
namespace {

// Those of the nearest passes on both sides. A trend looks ahead, and knows little of what is
// behind.
std::pair<double, double> costs_around(std::map<Size, double> costs, Size n) {
  costs.emplace(-1, 0);
  const auto above = costs.upper_bound(n);
  return std::minmax({std::prev(above)->second, above != costs.end() ? above->second : HUGE_VAL});
}

}  // namespace

std::map<std::string, Prediction> predict(const Problem& problem, const std::vector<Trial>& trials,
                                          Size n) {
  const planner::Knowledge known(problem, trials);
  std::map<std::string, Prediction> predictions;
  for (const std::string& resource : known.growing_resources()) {
    const auto [least, most] = costs_around(known.evidence.passes(resource), n);
    const auto amount = [&](double chance) {
      return std::clamp(known.trend(resource).amount_at(planner::position(n), chance), least, most);
    };
    predictions[resource] = {amount(0.5), amount(0.05), amount(0.95)};
  }
  return predictions;
}

std::optional<Forecast> forecast(const Problem& problem, const std::vector<Trial>& trials) {
  using namespace planner;
  // A guess or a hint is no measurement, and must not narrow an interval.
  const Problem unguided{problem.budget, problem.sizes, problem.tolerance, problem.runs};
  const Knowledge known(unguided, trials);
  const Evidence& evidence = known.evidence;
  const Tuning::Forecasts& tuning = known.tuning.forecasts;
  if (!evidence.largest || !evidence.failures.empty()) return {};
  const Size largest = *evidence.largest;
  if (largest == problem.sizes.last() && problem.sizes.capped()) {
    return Forecast{largest, largest, largest};
  }
  const Size most = evidence.over ? *evidence.over - 1 : kLargestSize;
  const auto allowed = [&](double x) {
    return problem.sizes.round_down(std::clamp(size_at(x), largest, most));
  };

  Belief belief(known, tuning.error_scale);
  if (belief.empty()) {
    if (!evidence.over) return {};
    return Forecast{allowed((position(largest) + position(most)) / 2), largest,
                    problem.sizes.round_down(most),
                    evidence.at(*evidence.over).overrun->limited_by};
  }
  belief.futures(kTuning.work.forecast_futures);
  const std::string& limit = belief.limited_by();
  const Trend& trend = known.trend(limit);
  if (!evidence.over && trend.rise() < tuning.least_rise) return {};

  const double noise = kTuning.accidents.noises * trend.crossing(problem.budget.at(limit)).jitter();
  return Forecast{allowed(belief.quantile(0.5)), allowed(belief.quantile(0.05) - noise),
                  allowed(belief.quantile(0.95) + noise), limit};
}

}  // namespace howbig
