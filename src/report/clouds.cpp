#include "report/clouds.hpp"

#include <algorithm>
#include <cmath>

#include "report/instance.hpp"

namespace howbig {

void summarise_cloud(Curve& curve, Path runs, double ceiling) {
  constexpr std::size_t kFewest = 7;
  constexpr std::size_t kMostBins = 10;
  constexpr double kWidestBin = 1.6;  // Or growth would pass for spread.
  std::ranges::sort(runs);
  const std::size_t enough = std::max(kFewest, runs.size() / kMostBins);
  Path line;
  for (auto run = runs.begin(); run != runs.end();) {
    std::vector<double> sizes;
    std::vector<double> costs;
    const auto belongs = [&](double n) {
      const bool is_in_the_tail = runs.end() - run < 3;
      return sizes.empty() || n == sizes.back() ||
             ((sizes.size() < enough || is_in_the_tail) && n <= kWidestBin * sizes.front());
    };
    for (; run != runs.end() && belongs((*run)[0]); ++run) {
      sizes.push_back((*run)[0]);
      costs.push_back((*run)[1]);
    }
    const double n = *median(sizes);
    const double middle = *median(costs);
    const std::size_t quarter = costs.size() / 4;
    curve.band.push_back({n, std::min(costs[quarter], ceiling),
                          std::min(costs[costs.size() - 1 - quarter], ceiling)});
    if (std::isinf(middle)) break;
    line.push_back({n, middle});
  }
  if (line.size() > 1) curve.lines.push_back(std::move(line));
  if (curve.band.size() < 2) curve.band.clear();
}

}  // namespace howbig
