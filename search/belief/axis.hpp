// An axis along which the logarithm of a cost is expected to rise in a straight line.
#pragma once

#include <vector>

#include "tuning.hpp"

namespace howbig::planner {

/// The curve that an earlier search saw: straight between knots, and beyond the ends.
struct Profile {
  std::vector<double> bent{};       ///< Where each knot lies on the law's axis, ascending.
  std::vector<double> log_costs{};  ///< Ascending too.
  double seen_to;                   ///< The log cost up to which it was measured.
  Texture texture;                  ///< How it strays from there on, and between knots.
  double slope_doubt;               ///< The relative variance of its slope from there on.

  /// The variance of its true log cost, where the straight line between two knots has this one.
  double doubt_at(double log_cost) const;
};

struct Axis {
  double bend = 0;    ///< The degree grows as n^bend: 0 is a polynomial, 1 an exponential.
  double origin = 0;  ///< The position at which a slope along the law's axis is the degree.
  const Profile* profile = nullptr;  ///< If given, the axis is that curve's log cost.

  double along(double x) const;
  /// The inverse of along().
  double position(double along) const;
  /// The derivative of along().
  double steepness(double x) const;
};

}  // namespace howbig::planner
