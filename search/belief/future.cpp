#include "belief/future.hpp"

#include <algorithm>

namespace howbig::planner {
namespace {

constexpr const auto& kGuards = kTuning.guards;

// The standard deviation of the level halfway between two known ones, so many e-folds apart.
double wiggle(Texture by, double folds) {
  return std::sqrt(folds * (square(by.drift * folds) / 48 + square(by.steps) / 4));
}

}  // namespace

Curve::Curve(const Explanation& fit, double limit, double bound, bool cliff, double roughness,
             const Luck& luck)
    : axis_(fit.axis),
      end_(axis_.along(bound)),
      span_(std::max(end_ - fit.at, 0.0)),
      last_slope_(fit.slope()) {
  const double expected = fit.slope() * span_;
  const double top = fit.level_of(limit);
  const double last = cliff ? std::min(top, fit.level() + expected) : top;
  if (cliff) cliff_top_ = top + 1;
  levels_.fill(last);
  if (span_ == 0) return;

  // A miss is shared out between the first level, as far as that is in doubt, and the way up.
  const double doubt = std::min(1.0, fit.covariance(0, 0) / fit.doubt_at(end_));
  levels_[0] -= std::max(std::lerp(last - fit.level(), expected, doubt), kGuards.tread * expected);

  // Each knot lies halfway up from the one before, give or take the texture.
  double left = span_;
  for (std::size_t i = 0; i < Luck::kKnots; ++i, left /= 2) {
    const double gap = last - levels_.at(i);
    const double stray =
        roughness * wiggle(fit.texture_at(end_ - left), left * fit.slope()) * luck.of_knots.at(i);
    levels_.at(i + 1) -= std::clamp(gap / 2 + stray, kGuards.tread * gap, gap);
  }
  last_slope_ = (last - levels_[Luck::kKnots]) / left;
}

double Curve::level(double x) const {
  const double left = end_ - axis_.along(x);
  if (left < 0 && cliff_top_) return *cliff_top_;
  double from = span_;
  for (std::size_t i = 0; i < Luck::kKnots && from > 0; ++i, from /= 2) {
    if (left > from / 2) return std::lerp(levels_.at(i + 1), levels_.at(i), 2 * left / from - 1);
  }
  return std::min(last_level() - last_slope_ * left, kGuards.most_folds);
}

Future::Run Future::run(double x, double luck) const {
  const double level = curve.level(x);
  const double used = (fit->start_up + std::exp(level)) * std::exp(fit->noise * luck);
  if (jitter > 0 ? used > limit : x > bound) {
    return {false, limit, tariff.most > 1 ? std::max(price(level), 1.0) : 1};
  }
  return {true, std::min(used, limit), price(level)};
}

double Future::price(double level) const {
  const double share = std::exp(tariff.power * (level - curve.last_level()));
  return std::min((tariff.fixed + tariff.work * share) / tariff.at_bound, tariff.most);
}

}  // namespace howbig::planner
