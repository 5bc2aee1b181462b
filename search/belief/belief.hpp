// Where the bound lies, as a distribution: every limit's trend, cut off by the overruns.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "belief/knowledge.hpp"

namespace howbig::planner {

class Belief {
 public:
  /// One place where the bound may be.
  struct Place {
    double x;
    double chance;
  };

  /// Needs a size that fits. `ceiling` is the smallest size above it that is known not to.
  Belief(const Knowledge& known, std::optional<Size> ceiling, double caution = 1);

  /// Ascending; the chances add up to 1.
  const std::vector<Place>& places() const { return places_; }
  double quantile(double chance) const;
  /// The chance that a run at position x fits, if the bound is at `bound`.
  double chance_to_fit(double x, double bound) const;
  double jitter() const { return jitter_; }
  /// The resource that ran out, or is expected to run out first. Empty if there is no telling.
  const std::string& limited_by() const { return limited_by_; }

 private:
  double prior_below(double x) const;
  void divide(double from, double to, std::optional<double> ceiling);

  std::vector<Crossing> crossings_;
  std::vector<Place> places_;
  std::string limited_by_;
  double low_;
  double cliff_chance_;
  double cliff_distance_;
  double jitter_ = 0;
};

/// Whether the passes alone lead one to expect that `resource` runs out at the smallest overrun.
bool foresees_overrun(const Knowledge& known, const std::string& resource);

}  // namespace howbig::planner
