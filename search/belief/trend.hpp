// How one resource grows, and how sure that is.
//
// No single law is chosen. Many explanations of the readings are fitted side by side, and each is
// weighted by how well it predicted every reading from the ones before.
#pragma once

#include <memory>
#include <vector>

#include "belief/explanation.hpp"
#include "belief/readings.hpp"

namespace howbig::planner {

/// What an earlier search saw of a resource, as a shape that this program's curve may share.
struct Hint {
  std::shared_ptr<const Profile> profile;
  Axis axis;  ///< Of that profile.
  double start_up;
  bool same_program;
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
  std::vector<std::pair<double, Reach>> parts_;  // With their weights.
  double jitter_ = 0;
};

class Trend {
 public:
  Trend(Readings readings, const Tuning& tuning, std::optional<Hint> hint = {});

  bool empty() const { return explanations_.empty(); }
  const Readings& readings() const { return readings_; }
  /// The likeliest first; their weights add up to 1.
  const std::vector<Explanation>& explanations() const { return explanations_; }
  /// How many readings stand clear of the start-up cost.
  int rising_count() const;
  /// How many times the start-up cost the largest pass used.
  double rise() const { return empty() ? 1 : readings_.top().value / readings_.floor; }
  /// The chance that the curve has the shape of the hint.
  double likeness() const;
  double predict(double x) const;
  /// The chance that a run at x would use less than that.
  double chance_under(double x, double amount) const;
  /// The amount for which that is this chance.
  double amount_at(double x, double chance) const;
  /// The slope in log-log of what is not start-up, at the largest pass.
  double degree() const;
  Texture texture() const;
  Crossing crossing(double limit) const;

  /// Of some figure of the explanations, by their weights.
  double mean(const auto& figure) const {
    double sum = 0;
    for (const Explanation& fit : explanations_) sum += fit.weight * figure(fit);
    return sum;
  }

 private:
  Readings readings_;
  std::optional<Hint> hint_;
  std::vector<Explanation> explanations_;
};

}  // namespace howbig::planner
