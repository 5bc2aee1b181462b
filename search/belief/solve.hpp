// Inverts a distribution.
#pragma once

#include <boost/math/tools/toms748_solve.hpp>

#include "tuning.hpp"

namespace howbig::planner {

/// Where a rising function reaches `chance`, or else the nearer of `low` and `high`.
double solve(const auto& chance_below, double chance, double low, double high) {
  const auto excess = [&](double x) { return chance_below(x) - chance; };
  const auto close = [](double a, double b) { return b - a <= kTuning.work.precision; };
  const double at_low = excess(low);
  const double at_high = excess(high);
  if (!(at_low < 0)) return low;
  if (!(at_high > 0)) return high;
  boost::uintmax_t steps = kTuning.work.most_steps;
  return boost::math::tools::toms748_solve(excess, low, high, at_low, at_high, close, steps).second;
}

}  // namespace howbig::planner
