#include "belief.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

#include "scale.hpp"

namespace howbig::planner {
namespace {

// The chance of a cliff that no trend foresees. When overruns contradict the trends, this part is
// all that is left, and it is nearly flat across the bracket: the search turns into bisection.
constexpr double kCliffChance = 0.014;
// At small sizes it is this many times greater: an exponential may still be hiding behind a
// gentler term.
constexpr double kHiddenExponential = 2.4;
constexpr double kSmallSize = 25;

// Only this share of the noise is planned with: runs near the bound are noisy readings too, and the
// trend has already moved towards them.
constexpr double kJitterShare = 0.5;

constexpr std::size_t kPlaces = 80;

}  // namespace

Belief::Belief(const Problem& problem, const Evidence& evidence, std::optional<Size> ceiling,
               double caution)
    : low_(position(*evidence.largest)),
      cliff_chance_(kCliffChance * (1 + kHiddenExponential / (1 + std::exp(low_) / kSmallSize))) {
  if (ceiling && ceiling == evidence.over) limited_by_ = evidence.at(*ceiling).overrun->limited_by;

  double earliest = HUGE_VAL;
  for (const auto& [resource, limit] : problem.budget) {
    // Once something has stopped a run, only its trend says where.
    if (ceiling && resource != limited_by_) continue;
    const Trend trend(evidence, resource);
    if (trend.empty()) continue;
    crossings_.push_back(trend.crossing(limit, caution));
    if (const double median = crossings_.back().quantile(0.5); median < earliest) {
      earliest = median;
      limited_by_ = resource;
      jitter_ = kJitterShare * crossings_.back().jitter();
    }
  }
  const double high = position(ceiling.value_or(kLargestSize));
  // An overrun far before the trend reaches the limit is a cliff, and noise does not move a cliff.
  if (earliest > high + 3 * jitter_) jitter_ = 0;
  divide(low_ - 2 * jitter_, high + 3 * jitter_, ceiling ? std::optional(high) : std::nullopt);
}

double Belief::prior_below(double x) const {
  double all_fit = 1;
  for (const Crossing& crossing : crossings_) all_fit *= 1 - crossing.chance_below(x);
  const double distance = std::max(0.0, x - low_);
  return (1 - cliff_chance_) * (1 - all_fit) + cliff_chance_ * distance / (distance + 3);
}

// Halves the heaviest stretch again and again, so that places crowd where the bound is likely.
void Belief::divide(double from, double to, std::optional<double> ceiling) {
  struct Stretch {
    double from, to, below_from, below_to, mass;
    bool operator<(const Stretch& other) const { return mass < other.mass; }
  };
  std::priority_queue<Stretch> stretches;
  const auto add = [&](double a, double b, double below_a, double below_b) {
    const double middle = (a + b) / 2;
    // An overrun is a censored measurement: it says only that the bound is below it, up to noise.
    double mass = std::max(below_b - below_a, 1e-300);
    if (ceiling) mass *= std::max(1 - chance_to_fit(*ceiling, middle), 1e-9);
    stretches.push({a, b, below_a, below_b, mass});
  };
  add(from, to, prior_below(from), prior_below(to));
  while (stretches.size() < kPlaces) {
    const Stretch heaviest = stretches.top();
    stretches.pop();
    const double middle = (heaviest.from + heaviest.to) / 2;
    const double below = prior_below(middle);
    add(heaviest.from, middle, heaviest.below_from, below);
    add(middle, heaviest.to, below, heaviest.below_to);
  }
  double total = 0;
  for (; !stretches.empty(); stretches.pop()) {
    places_.push_back({(stretches.top().from + stretches.top().to) / 2, stretches.top().mass});
    total += stretches.top().mass;
  }
  for (Place& place : places_) place.chance /= total;
  std::sort(places_.begin(), places_.end(), [](Place a, Place b) { return a.x < b.x; });
}

double Belief::quantile(double chance) const {
  for (const Place& place : places_) {
    chance -= place.chance;
    if (chance <= 0) return place.x;
  }
  return places_.back().x;
}

double Belief::chance_to_fit(double x, double bound) const {
  if (std::abs(x - bound) >= 5 * jitter_) return x <= bound ? 1 : 0;
  return std::erfc((x - bound) / (jitter_ * std::sqrt(2.0))) / 2;
}

}  // namespace howbig::planner
