#include "belief/explanation.hpp"

namespace howbig::planner {

Texture Explanation::texture_at(double along) const {
  if (axis.profile == nullptr || along < axis.profile->seen_to) return texture;
  const Texture& beyond = axis.profile->texture;
  return {std::max(texture.drift, beyond.drift), std::max(texture.steps, beyond.steps)};
}

// Slope and level are random walks on a clock of e-folds of cost, so that a texture means the same
// under every law.
void Explanation::wander(double run) {
  const Texture by = texture_at(at);
  const double folds = std::abs(run) * slope();
  const double drift = square(by.drift * slope()) * folds;
  const double steps = square(by.steps) * folds;
  const Eigen::Matrix2d step{{1, run}, {0, 1}};
  const Eigen::Matrix2d strayed{{drift * run * run / 3 + steps, drift * run / 2},
                                {drift * run / 2, drift}};
  at += run;
  state = step * state;
  covariance = step * covariance * step.transpose() + strayed;
}

void Explanation::advance(double along) {
  if (axis.profile != nullptr && at < axis.profile->seen_to && axis.profile->seen_to < along) {
    wander(axis.profile->seen_to - at);
    at = axis.profile->seen_to;
    covariance(1, 1) += axis.profile->slope_doubt;
  }
  wander(along - at);
}

double Explanation::variance_of(double cost) const {
  return square(noise * cost / std::max(cost - start_up, resolution));
}

Explanation::Surprise Explanation::observe(double x, double cost) {
  advance(axis.along(x));
  const double excess = std::max(cost - start_up, resolution);
  const double error = std::log(excess) - level();
  const double between_hints = axis.profile != nullptr ? axis.profile->doubt_at(at) : 0;
  const double variance = covariance(0, 0) + variance_of(cost) + between_hints;
  const Eigen::Vector2d gain = covariance.col(0) / variance;
  state += gain * error;
  covariance -= gain * gain.transpose() * variance;
  const double spread = std::sqrt(variance);
  return {error / spread, spread * excess};
}

double Explanation::predict(double x) const {
  const double most = kTuning.guards.most_folds;
  return start_up + std::exp(std::clamp(level() + slope() * (axis.along(x) - at), -most, most));
}

double Explanation::doubt_at(double along) const {
  Explanation there = *this;
  there.advance(along);
  double doubt = std::max(there.covariance(0, 0), kTuning.guards.tiny);
  // Between hinted sizes the hints say less, unless a reading close by has said it for them.
  if (axis.profile != nullptr) {
    doubt += std::min(axis.profile->doubt_at(along),
                      square(axis.profile->texture.steps) * std::abs(along - at));
  }
  return doubt;
}

Reach Explanation::reach(double limit) const {
  const double room = std::max(limit - start_up, resolution);
  const double centre = at + (std::log(room) - level()) / slope();
  return {axis, centre, std::sqrt(doubt_at(centre)) / slope(), noise * limit / room / slope()};
}

}  // namespace howbig::planner
