#include "table/contrast.hpp"

#include <algorithm>
#include <cmath>

namespace howbig {
namespace {

// What an overrun without a number is taken to have cost, in budgets.
constexpr double kUnmeasuredOverrun = 2;

struct LogMean {
  double sum = 0;
  int count = 0;
  double mean() const { return sum / count; }
};

// By series and size, and then by value.
using Costs = std::map<std::pair<std::size_t, Size>, std::map<std::size_t, LogMean>>;

Costs costs_of(const std::vector<Marked>& runs, const std::string& resource, double limit) {
  Costs costs;
  for (const auto& [probe, series, value] : runs) {
    double cost = probe->used()[resource];
    if (cost <= 0 && probe->outcome == overrun_of(resource)) cost = kUnmeasuredOverrun * limit;
    if (cost <= 0) continue;
    LogMean& mean = costs[{series, probe->n}][value];
    mean.sum += std::log(cost);
    ++mean.count;
  }
  return costs;
}

double largest_fall(const Costs& costs) {
  double fall = 0;
  const Costs::value_type* below = nullptr;
  for (const auto& entry : costs) {
    const auto& [value, cost] = *entry.second.begin();
    if (below != nullptr && below->first.first == entry.first.first &&
        !below->second.contains(value)) {
      fall = std::max(fall, below->second.begin()->second.mean() - cost.mean());
    }
    below = &entry;
  }
  return std::exp(fall);
}

void add_gaps(Contrast& contrast, const Costs& costs, std::size_t enough_sizes) {
  std::map<std::tuple<std::size_t, std::size_t, std::size_t>, std::vector<double>> pairs;
  for (const auto& [slot, values] : costs) {
    const auto& [first, base] = *values.begin();
    for (const auto& [value, cost] : values) {
      if (value != first) pairs[{slot.first, first, value}].push_back(cost.mean() - base.mean());
    }
  }
  LogMean typical;
  for (const auto& [pair, gaps] : pairs) {
    for (std::size_t i = gaps.size() / 2; i < gaps.size(); ++i) {
      typical.sum += std::abs(gaps[i]);
      ++typical.count;
    }
    if (gaps.size() < enough_sizes) continue;
    const auto [least, most] = std::minmax_element(gaps.begin(), gaps.end());
    contrast.steady = std::max({contrast.steady, std::exp(*least), std::exp(-*most)});
  }
  if (typical.count > 0) contrast.typical = std::max(contrast.typical, std::exp(typical.mean()));
}

}  // namespace

Contrast contrast_of(const std::vector<Marked>& runs, const Amounts& budget,
                     std::size_t enough_sizes) {
  Contrast contrast;
  for (const auto& [resource, limit] :
       budget.empty() ? Amounts{{"time", 0}, {"memory", 0}} : budget) {
    const Costs costs = costs_of(runs, resource, limit);
    add_gaps(contrast, costs, enough_sizes);
    contrast.fall = std::max(contrast.fall, largest_fall(costs));
  }
  return contrast;
}

}  // namespace howbig
