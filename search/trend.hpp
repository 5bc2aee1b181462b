// How one resource grows, and how sure that is.
//
// No single law is chosen. Many explanations of the readings are fitted side by side, each a
// combination of a start-up cost, a law between polynomial and exponential, a noise level and a
// roughness (how fast the real curve wanders from the law). Each is weighted by how well it
// predicted every reading from the ones before.
#pragma once

#include <string_view>
#include <vector>

#include <Eigen/Core>

#include "readings.hpp"

namespace howbig::planner {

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
  double jitter_ = 0;
};

class Trend {
 public:
  Trend(const Evidence& evidence, std::string_view resource);

  bool empty() const { return explanations_.empty(); }
  /// How many readings stand clear of the start-up cost.
  int rising_count() const { return rising_count_; }
  /// How many times the start-up cost the largest pass used.
  double rise() const { return rise_; }
  double predict(double x) const;
  /// `caution` scales the error that each explanation allows itself.
  Crossing crossing(double limit, double caution) const;

 private:
  std::vector<Explanation> explanations_;
  int rising_count_ = 0;
  double rise_ = 1;
  bool varies_between_runs_;
};

}  // namespace howbig::planner
