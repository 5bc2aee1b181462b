#include "belief/scatter.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include <Eigen/Cholesky>
#include <boost/random/gamma_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_01.hpp>

#include "belief/solve.hpp"

namespace howbig::planner {
namespace {

constexpr const Tuning::Scatters& kScatters = kTuning.scatters;

double normal_below(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

}  // namespace

void Scatter::Moments::add(double value) {
  count += 1;
  sum += value;
  squares += value * value;
}

Scatter::Scatter(const Sample& sample) : sample_(sample), moments_(sample.batches.size()) {
  for (const Batch& batch : sample.batches) levels_.push_back(depth(batch.x, bend_));
}

double Scatter::uniform() { return 1 - boost::random::uniform_01<>()(random_); }
double Scatter::normal() { return boost::random::normal_distribution<>()(random_); }
double Scatter::gamma(double shape) { return boost::random::gamma_distribution<>(shape)(random_); }

// In the tail, by Marsaglia's method.
double Scatter::normal_above(double least) {
  for (;;) {
    const double z = least < 1 ? normal() : std::sqrt(least * least - 2 * std::log(uniform()));
    if (least < 1 ? z >= least : uniform() * z <= least) return z;
  }
}

// kKinds stands for none of them.
int Scatter::pick(const std::array<double, kKinds>& weights, double of_none) {
  double left = uniform() * std::accumulate(weights.begin(), weights.end(), of_none);
  const int last = of_none > 0 ? kKinds : kKinds - 1;
  int kind = 0;
  while (kind < last && (left -= weights[static_cast<std::size_t>(kind)]) > 0) ++kind;
  return kind;
}

// About the log cost, relative to the origin's, by the law with that bend.
double Scatter::depth(double x, double bend) const {
  const auto along = [&](double at) {
    return bend == 0 ? at - sample_.origin : std::expm1(bend * (at - sample_.origin));
  };
  return -sample_.span * along(x) / along(sample_.batches.front().x);
}

double Scatter::stretch(double x, double widening) const {
  return std::exp(widening * std::clamp(depth(x, 0), -sample_.span, 1.0));
}

Scatter::Terms Scatter::terms_at(double x, double bend) const {
  Terms terms = Terms::Zero();
  terms[0] = 1;
  terms[1] = depth(x, bend);
  for (int knot = 0; knot < kKnots; ++knot) terms[2 + knot] = std::max(terms[1] + knot, 0.0);
  return terms;
}

// A censored run is given a cost that it may have had.
void Scatter::sort_into_kinds(const Batch& batch, std::array<Moments, kKinds>& moments) {
  const double level = terms_at(batch.x, bend_).dot(terms_);
  const double scale = stretch(batch.x, widening_);
  const auto score = [&](double log_cost, std::size_t kind) {
    return ((log_cost - level) / scale - offset(static_cast<int>(kind))) / kinds_[kind].deviation;
  };
  std::array<double, kKinds> weights{};
  moments = {};
  for (const double log_cost : batch.log_costs) {
    for (std::size_t kind = 0; kind < kKinds; ++kind) {
      const double z = score(log_cost, kind);
      weights[kind] = kinds_[kind].share / kinds_[kind].deviation * std::exp(-z * z / 2);
    }
    moments[static_cast<std::size_t>(pick(weights))].add(log_cost);
  }
  for (const auto& [count, edge, side] :
       {std::tuple(batch.overruns, 0.0, 1), {batch.hidden, sample_.floor, -1}}) {
    for (std::size_t kind = 0; kind < kKinds && count > 0; ++kind) {
      weights[kind] = kinds_[kind].share * normal_below(-side * score(edge, kind));
    }
    for (int run = 0; run < count; ++run) {
      Extreme& extreme = side > 0 ? stuck_ : trivial_;
      const auto kind = static_cast<std::size_t>(pick(weights, extreme.share));
      if (kind == kKinds) {
        ++extreme.count;
        continue;
      }
      const double least = side * score(edge, kind);
      moments[kind].add(edge +
                        side * (normal_above(least) - least) * kinds_[kind].deviation * scale);
    }
  }
}

Scatter::Regression Scatter::regress(double bend) {
  Terms doubt = Terms::Constant(kScatters.drift);
  doubt.head<2>() << kScatters.level_doubt, 1;
  doubt.tail<kKinds>().setConstant(kScatters.kinds_apart);
  Eigen::Matrix<double, kTerms, kTerms> precision = doubt.cwiseAbs2().cwiseInverse().asDiagonal();
  Terms pull = Terms::Unit(1);
  for (std::size_t i = 0; i < moments_.size(); ++i) {
    const double x = sample_.batches[i].x;
    const double scale = stretch(x, widening_);
    const Terms level = terms_at(x, bend);
    for (std::size_t kind = 0; kind < kKinds; ++kind) {
      const Moments& moments = moments_[i][kind];
      if (moments.count == 0) continue;
      const Terms terms = level + scale * Terms::Unit(kTerms - kKinds + static_cast<int>(kind));
      const double weight = 1 / std::pow(scale * kinds_[kind].deviation, 2);
      precision.noalias() += weight * moments.count * terms * terms.transpose();
      pull += weight * moments.sum * terms;
    }
  }
  const auto root = precision.llt();
  const Terms whitened = root.matrixL().solve(pull);
  const Terms noise = Terms::NullaryExpr([&] { return normal(); }).eval();
  return {whitened.squaredNorm() / 2 - root.matrixLLT().diagonal().array().log().sum(),
          root.matrixU().solve(whitened + noise)};
}

void Scatter::draw_level() {
  const auto& bends = kScatters.bends;
  const double rival = bends[random_() % bends.size()];
  Regression chosen = regress(bend_);
  if (rival != bend_) {
    if (const Regression other = regress(rival);
        std::log(uniform()) < other.evidence - chosen.evidence) {
      chosen = other;
      bend_ = rival;
    }
  }
  terms_ = chosen.draw;
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    levels_[i] = terms_at(sample_.batches[i].x, bend_).dot(terms_);
  }
}

// Of each kind about its offset. Its `sum` is that of the logarithms of the stretches.
std::array<Scatter::Moments, Scatter::kKinds> Scatter::scatters(double widening) const {
  std::array<Moments, kKinds> all{};
  for (std::size_t i = 0; i < moments_.size(); ++i) {
    const double scale = stretch(sample_.batches[i].x, widening);
    const double log_scale = std::log(scale);
    for (std::size_t kind = 0; kind < kKinds; ++kind) {
      const Moments& moments = moments_[i][kind];
      const double mean = levels_[i] + scale * offset(static_cast<int>(kind));
      all[kind].count += moments.count;
      all[kind].sum += moments.count * log_scale;
      all[kind].squares += moments.squares_about(mean) / (scale * scale);
    }
  }
  return all;
}

// The kinds' variances are drawn about a typical one, as by Richardson and Green.
void Scatter::draw_kinds() {
  const auto all = scatters(widening_);
  const double alike = kScatters.kinds_alike;
  double shares = 0;
  double precisions = 0;
  for (std::size_t kind = 0; kind < kKinds; ++kind) {
    const double variance =
        (alike * typical_variance_ + all[kind].squares / 2) / gamma(alike + all[kind].count / 2);
    kinds_[kind] = {gamma(1 + all[kind].count),
                    std::max(std::sqrt(variance), kScatters.least_deviation)};
    shares += kinds_[kind].share;
    precisions += 1 / std::pow(kinds_[kind].deviation, 2);
  }
  for (Extreme* extreme : {&stuck_, &trivial_}) {
    extreme->share = gamma(kScatters.extremes + std::exchange(extreme->count, 0));
    shares += extreme->share;
  }
  for (Extreme* extreme : {&stuck_, &trivial_}) extreme->share /= shares;
  for (Kind& kind : kinds_) kind.share /= shares;
  typical_variance_ = gamma(1 + kKinds * alike) / (1 + alike * precisions);
}

void Scatter::draw_widening() {
  const auto fit = [&](double widening) {
    double log_density =
        -std::pow((widening - kScatters.widening) / kScatters.widening_doubt, 2) / 2;
    for (std::size_t kind = 0; const Moments& moments : scatters(widening)) {
      log_density -= moments.sum + moments.squares / std::pow(kinds_[kind++].deviation, 2) / 2;
    }
    return log_density;
  };
  const double rival = widening_ + kScatters.widening_doubt * normal() / 2;
  if (std::log(uniform()) < fit(rival) - fit(widening_)) widening_ = rival;
}

void Scatter::step() {
  for (std::size_t i = 0; i < moments_.size(); ++i) {
    sort_into_kinds(sample_.batches[i], moments_[i]);
  }
  draw_level();
  draw_kinds();
  draw_widening();
}

double Scatter::chance_below(double scatter) const {
  double chance = trivial_.share;
  for (int kind = 0; const auto& [share, deviation] : kinds_) {
    chance += share * normal_below((scatter - offset(kind++)) / deviation);
  }
  return chance;
}

double Scatter::chance_to_fit(const Batch& batch) const {
  return chance_below(-terms_at(batch.x, bend_).dot(terms_) / stretch(batch.x, widening_));
}

double Scatter::crossing(double chance, double log_cost) const {
  const double far = kScatters.level_doubt;
  const double scatter = solve([&](double at) { return chance_below(at); }, chance, -far, far);
  const auto cost_at = [&](double x) {
    return terms_at(x, bend_).dot(terms_) + stretch(x, widening_) * scatter;
  };
  const double reach = std::log(kScatters.furthest);
  return solve(cost_at, log_cost, sample_.batches.front().x - reach, sample_.origin + reach);
}

}  // namespace howbig::planner
