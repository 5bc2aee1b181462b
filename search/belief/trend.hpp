// How one resource grows, and how sure that is.
//
// No single law is chosen. Many explanations of the readings are fitted side by side, each a
// combination of a start-up cost, a law between polynomial and exponential, a noise level and a
// roughness (how fast the real curve wanders from the law). Each is weighted by how well it
// predicted every reading from the ones before.
#pragma once

#include <cmath>
#include <vector>

#include <Eigen/Core>

#include "belief/readings.hpp"

namespace howbig::planner {

// Errors follow Student's t with four degrees of freedom, so that one odd reading discredits no
// explanation. With Boost.Math's students_t for these closed forms, a decision takes 5 times as
// long.
inline double t_log_density(double z) { return -2.5 * std::log1p(z * z / 4); }  // Plus a constant.

inline double t_below(double z) {
  const double u = z / std::sqrt(1 + z * z / 4);
  return 0.5 + 0.375 * u * (1 - u * u / 12);
}

/// One explanation: a regression of log(cost - start_up) whose coefficients may drift.
struct Explanation {
  double start_up = 0;
  double bend = 0;  ///< The degree grows as n^bend: 0 is a polynomial, 1 an exponential.
  double noise = 0;
  double roughness = 0;
  double weight = 0;

  double x = 0;                                          ///< Where the latest reading was taken.
  Eigen::Vector2d state = Eigen::Vector2d::Zero();       ///< There: log cost, and the local degree.
  Eigen::Matrix2d covariance = Eigen::Matrix2d::Zero();  ///< Of `state`.
};

/// The distribution of the position at which a resource reaches a limit.
class Crossing {
 public:
  double chance_below(double x) const;
  double quantile(double chance) const;
  /// How far run-to-run noise moves the crossing, as a standard deviation of position.
  double jitter() const { return jitter_; }

 private:
  friend class Trend;
  struct Component {
    double weight, x, bend, degree, centre, spread;
  };
  std::vector<Component> components_;
  double near_ = 0;
  double jitter_ = 0;
};

class Trend {
 public:
  Trend(const Readings& all, const Tuning& tuning);

  bool empty() const { return explanations_.empty(); }
  /// How many readings stand clear of the start-up cost.
  int rising_count() const { return rising_count_; }
  /// How many times the start-up cost the largest pass used.
  double rise() const { return rise_; }
  double predict(double x) const;
  /// `caution` scales the error that each explanation allows itself.
  Crossing crossing(double limit, double caution = 1) const;

 private:
  double degree(const Explanation& fit) const;
  void begin(Explanation& fit, const Reading& reading) const;
  void advance(Explanation& fit, double x) const;
  double observe(Explanation& fit, const Reading& reading) const;

  Tuning::Trends tuning_;
  std::vector<Explanation> explanations_;
  int rising_count_ = 0;
  double rise_ = 1;
  bool varies_between_runs_;
};

}  // namespace howbig::planner
