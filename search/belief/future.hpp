// One way that a program may behave above its largest pass: a whole curve, drawn from the belief.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "belief/explanation.hpp"
#include "belief/luck.hpp"

namespace howbig::planner {

/// The curve of the resource that runs out.
class Curve {
 public:
  /// It goes on from where `fit` stands, and meets the limit at `bound`. If there is a `cliff`
  /// there, it keeps to its law until then. `roughness` scales the explanation's texture.
  Curve(const Explanation& fit, double limit, double bound, bool cliff, double roughness,
        const Luck& luck);

  /// The logarithm of the cost without start-up.
  double level(double x) const;
  double first_level() const { return levels_.front(); }
  double last_level() const { return levels_.back(); }

 private:
  // Each knot but the last is half as far from the bound as the one before, as the runs will be.
  std::array<double, Luck::kKnots + 2> levels_{};
  Axis axis_;
  double end_;
  double span_;
  double last_slope_;
  std::optional<double> cliff_top_;
};

/// What runs take, in seconds. A pass takes `fixed`, and of `work` a power of the share that it
/// used of the curve's last cost.
struct Tariff {
  double fixed = 1;
  double work = 0;
  double power = 1;
  double at_bound = 1;
  double most = 1;  ///< An overrun is stopped after so many times that.
};

struct Future {
  struct Run {
    bool fits;
    double used;   ///< Of the resource that runs out.
    double price;  ///< As a share of what a run at the bound takes.
  };

  /// `luck` is in standard deviations of the noise.
  Run run(double x, double luck) const;
  /// Of a run at that level of the curve.
  double price(double level) const;

  double weight;
  double bound;   ///< Without noise, as a position.
  double jitter;  ///< How far noise moves it.
  const std::string* resource;
  double limit;
  const Explanation* fit;
  Curve curve;
  Tariff tariff;
  Luck luck;
};

}  // namespace howbig::planner
