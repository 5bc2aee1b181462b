// One explanation of a resource's readings: a start-up cost, a law, a texture and a noise level.
// It is a Kalman filter on log(cost - start-up), so recent readings count most, and doubt grows
// with distance.
#pragma once

#include <algorithm>
#include <cmath>

#include <Eigen/Core>

#include "belief/axis.hpp"
#include "tuning.hpp"

namespace howbig::planner {

// Errors follow Student's t with two degrees of freedom, so that one odd reading discredits no
// explanation, and no bound is ruled out. Boost.Math's students_t is far slower than these.
inline double t_log_density(double z) { return -1.5 * std::log1p(z * z / 2); }  // Plus a constant.
inline double t_below(double z) { return 0.5 + 0.5 * z / std::sqrt(2 + z * z); }
inline double t_quantile(double chance) {
  return (2 * chance - 1) / std::sqrt(std::max(2 * chance * (1 - chance), kTuning.guards.tiny));
}

inline double square(double value) { return value * value; }

/// Where one explanation has its resource reach a limit.
struct Reach {
  Axis axis;
  double centre;  ///< Along the axis, as are
  double spread;  ///< its error,
  double blur;    ///< and how far the noise of one reading moves it.

  double chance_below(double x) const { return t_below((axis.along(x) - centre) / spread); }
  double quantile(double chance) const {
    return axis.position(centre + spread * t_quantile(chance));
  }
  /// The blur, as a standard deviation of position.
  double jitter() const { return blur / axis.steepness(axis.position(centre)); }
};

struct Explanation {
  /// How far a reading was from what was expected of it.
  struct Surprise {
    double error;   ///< In standard deviations,
    double spread;  ///< each of which is this much of the resource.
    double log_density() const { return t_log_density(error) - std::log(spread); }
  };

  Axis axis;
  Texture texture{};
  double start_up = 0;
  double resolution = 0;   ///< Less growth than this cannot be told from start-up.
  double noise = 0;        ///< Of a reading, as a share of it.
  double least_slope = 0;  ///< Cost is never expected to stop growing.
  double weight = 0;

  double at = 0;  ///< Where along the axis the latest reading was taken.
  Eigen::Vector2d state = Eigen::Vector2d::Zero();  ///< There: the level, and its slope.
  Eigen::Matrix2d covariance = Eigen::Matrix2d::Zero();

  /// The logarithm of the cost without start-up.
  double level() const { return state[0]; }
  double level_of(double cost) const { return std::log(std::max(cost - start_up, resolution)); }
  double slope() const { return std::max(state[1], least_slope); }
  double predict(double x) const;
  /// Of the level that a reading of this cost stands for.
  double variance_of(double cost) const;
  Surprise observe(double x, double cost);
  Reach reach(double limit) const;
  /// The variance of the level somewhere else along the axis.
  double doubt_at(double along) const;
  /// Where hints end, they no longer account for any of the curve's texture.
  Texture texture_at(double along) const;

 private:
  void advance(double along);
  void wander(double run);
};

}  // namespace howbig::planner
