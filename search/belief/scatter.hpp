// The distribution of a log cost against size, drawn by Gibbs sampling.
//
// A log cost is a level plus a scatter. The level follows a law between a polynomial and an
// exponential, and may bend at each e-fold. The scatter is a mixture of normals, so that instances
// may be of two kinds or have a long tail, and it may widen with size. Besides those, some
// instances may be stuck at any size, and some trivial.
#pragma once

#include <array>
#include <vector>

#include <Eigen/Core>
#include <boost/random/mersenne_twister.hpp>

#include "tuning.hpp"

namespace howbig::planner {

/// The runs of one size. Log costs are relative to the limit.
struct Batch {
  double x;
  std::vector<double> log_costs{};
  int overruns = 0;  ///< Known only to be above the limit.
  int hidden = 0;    ///< Known only to be below the floor.
};

struct Sample {
  std::vector<Batch> batches;  ///< Ascending.
  double floor;                ///< Start-up hides any log cost below this.
  double origin;               ///< A position near the bound,
  double span;                 ///< and about how many e-folds lie between it and the first batch.
};

class Scatter {
 public:
  explicit Scatter(const Sample& sample);

  /// Moves on to another distribution that the sample makes likely.
  void step();

  /// The position at which a log cost of at most `log_cost` has this chance.
  double crossing(double chance, double log_cost) const;
  double chance_to_fit(const Batch& batch) const;

 private:
  static constexpr int kKinds = 3;
  static constexpr int kKnots = 5;
  static constexpr int kTerms = 2 + kKnots + kKinds;  // The last are the kinds' offsets.
  using Terms = Eigen::Matrix<double, kTerms, 1>;

  struct Kind {
    double share = 1.0 / kKinds;
    double deviation = 1;
  };
  struct Extreme {
    double share = kTuning.scatters.extremes;
    double count = 0;
  };
  /// Of the log costs of one batch and kind.
  struct Moments {
    double count = 0, sum = 0, squares = 0;

    void add(double value);
    double squares_about(double mean) const { return squares - mean * (2 * sum - count * mean); }
  };
  struct Regression {
    double evidence;
    Terms draw;
  };

  double depth(double x, double bend) const;
  double stretch(double x, double widening) const;
  Terms terms_at(double x, double bend) const;
  double offset(int kind) const { return terms_[kTerms - kKinds + kind]; }
  double chance_below(double scatter) const;

  void sort_into_kinds(const Batch& batch, std::array<Moments, kKinds>& moments);
  Regression regress(double bend);
  void draw_level();
  std::array<Moments, kKinds> scatters(double widening) const;
  void draw_kinds();
  void draw_widening();

  double uniform();
  double normal();
  double normal_above(double least);
  double gamma(double shape);
  int pick(const std::array<double, kKinds>& weights, double of_none = 0);

  const Sample& sample_;
  boost::random::mt19937 random_;  // Unseeded: the same runs always give the same answer.
  std::vector<std::array<Moments, kKinds>> moments_;
  std::vector<double> levels_;  // Of each batch.
  std::array<Kind, kKinds> kinds_{};
  Extreme stuck_;
  Extreme trivial_;
  Terms terms_ = Terms::Unit(1);
  double bend_ = 1;
  double widening_ = 0;
  double typical_variance_ = 1;
};

}  // namespace howbig::planner
