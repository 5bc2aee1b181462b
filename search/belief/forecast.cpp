// The estimate of a bound that is too expensive to prove.
#include <algorithm>

#include "belief/belief.hpp"
#include "scale.hpp"

namespace howbig {

std::optional<Forecast> forecast(const Problem& problem, const std::vector<Trial>& trials) {
  using namespace planner;
  const Knowledge known(problem, trials);
  const Evidence& evidence = known.evidence;
  const Tuning::Forecasts& tuning = known.tuning.forecasts;
  if (!evidence.largest || !evidence.failures.empty()) return {};
  const Size largest = *evidence.largest;
  if (largest == problem.sizes.last() && problem.sizes.capped()) {
    return Forecast{largest, largest, largest};
  }
  const Belief belief(known, evidence.over);
  if (!evidence.over && known.trend(belief.limited_by()).rise() < tuning.least_rise) return {};

  const Size most = evidence.over ? *evidence.over - 1 : kLargestSize;
  const auto at = [&](double chance, double noises) {
    const Size n = size_at(belief.quantile(chance) + noises * belief.jitter());
    return problem.sizes.round_down(std::clamp(n, largest, most));
  };
  return Forecast{at(0.5, 0), at(tuning.tail, -tuning.noises), at(1 - tuning.tail, tuning.noises),
                  belief.limited_by()};
}

}  // namespace howbig
