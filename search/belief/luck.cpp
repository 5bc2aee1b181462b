#include "belief/luck.hpp"

#include <cmath>
#include <numbers>

#include "howbig/kernel.hpp"

namespace howbig::planner {

Luck Luck::of(std::size_t number) {
  // The multiples of unrelated irrational numbers fill a cube evenly.
  const auto evenly = [&](double step) {
    const double multiple = 0.5 + static_cast<double>(number) * step;
    return multiple - std::floor(multiple);
  };
  Luck luck{.picks = {{{evenly(std::numbers::sqrt2), evenly(std::numbers::phi)},
                       {evenly(std::numbers::sqrt3), evenly(std::sqrt(7))}}},
            .work = evenly(std::sqrt(13)),
            .of_knots = {},
            .of_runs = {}};

  // Three uniform numbers add up to nearly a standard normal one.
  kernel::SplitMix64 random(number);
  const auto normal = [&] {
    double sum = 0;
    for (int i = 0; i < 3; ++i) sum += random.uniform();
    return sum;
  };
  for (double& draw : luck.of_knots) draw = normal();
  for (double& draw : luck.of_runs) draw = normal();
  return luck;
}

double Luck::of_size(std::int64_t n) const {
  return of_runs.at(kernel::SplitMix64(static_cast<std::uint64_t>(n)).next() % kRuns);
}

}  // namespace howbig::planner
