#include "belief/axis.hpp"

#include <algorithm>
#include <cmath>

namespace howbig::planner {
namespace {

// The knot that ends the piece in which a value lies. The outer pieces go on for ever.
std::size_t piece(const std::vector<double>& knots, double value) {
  return static_cast<std::size_t>(std::upper_bound(knots.begin() + 1, knots.end() - 1, value) -
                                  knots.begin());
}

double slope(const std::vector<double>& from, const std::vector<double>& to, std::size_t piece) {
  return (to[piece] - to[piece - 1]) / (from[piece] - from[piece - 1]);
}

double interpolate(const std::vector<double>& from, const std::vector<double>& to, double value) {
  const std::size_t i = piece(from, value);
  return to[i] + slope(from, to, i) * (value - from[i]);
}

double bent(const Axis& axis, double x) {
  return axis.bend == 0 ? x - axis.origin : std::exp(axis.bend * (x - axis.origin)) / axis.bend;
}

}  // namespace

double Profile::doubt_at(double log_cost) const {
  if (log_cost <= log_costs.front() || log_cost >= seen_to) return 0;
  const std::size_t i = piece(log_costs, log_cost);
  const double both = (log_cost - log_costs[i - 1]) * (log_costs[i] - log_cost);
  return both * (texture.steps * texture.steps + texture.drift * texture.drift * both / 3) /
         (log_costs[i] - log_costs[i - 1]);
}

double Axis::along(double x) const {
  const double law = bent(*this, x);
  return profile == nullptr ? law : interpolate(profile->bent, profile->log_costs, law);
}

double Axis::position(double along) const {
  if (profile != nullptr) along = interpolate(profile->log_costs, profile->bent, along);
  if (bend == 0) return origin + along;
  return origin + std::log(std::max(bend * along, kTuning.guards.tiny)) / bend;
}

double Axis::steepness(double x) const {
  const double law = bent(*this, x);
  const double rate = bend == 0 ? 1 : bend * law;
  if (profile == nullptr) return rate;
  return rate * slope(profile->bent, profile->log_costs, piece(profile->bent, law));
}

}  // namespace howbig::planner
