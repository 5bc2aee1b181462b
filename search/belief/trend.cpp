#include "belief/trend.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include <boost/math/tools/toms748_solve.hpp>

#include "scale.hpp"

namespace howbig::planner {
namespace {

double square(double value) { return value * value; }

// The growth of log cost over a distance, for each unit of local degree, and its inverse.
double stretch(double bend, double distance) {
  return bend == 0 ? distance : std::expm1(bend * distance) / bend;
}

double unstretch(double bend, double growth) {
  return bend == 0 ? growth
                   : std::log1p(std::max(bend * growth, -kTuning.guards.deepest_dip)) / bend;
}

// Every combination of the choices, weighted by its prior.
std::vector<Explanation> unfitted(const Readings& readings, const Tuning& tuning) {
  using Choice = Tuning::Priors::Choice;
  const Tuning::Priors& priors = tuning.priors;
  const auto& noises = readings.varies_between_runs ? priors.timing_noises : priors.counting_noises;
  // A long flat stretch is all start-up; a lone first reading may be mostly work.
  const double doubt = std::pow(tuning.trend.flat_doubt, readings.flat_count - 1);
  const std::array<Choice, 3> start_ups{
      {{readings.floor, 1}, {tuning.trend.most_start_up * readings.floor, doubt}, {0, doubt}}};

  std::vector<Explanation> fits;
  for (const Choice& start_up : start_ups) {
    for (const Choice& bend : priors.bends) {
      for (const Choice& roughness : priors.roughnesses) {
        for (const Choice& noise : noises) {
          fits.push_back({start_up.value, bend.value, noise.value, roughness.value,
                          start_up.prior * bend.prior * roughness.prior * noise.prior});
        }
      }
    }
  }
  return fits;
}

// Turns log weights into shares of 1, and leaves the likeliest first.
void keep_likely(std::vector<Explanation>& fits) {
  double best = -HUGE_VAL;
  std::erase_if(fits, [](const Explanation& fit) {
    return !std::isfinite(fit.weight) || !fit.state.allFinite() || !fit.covariance.allFinite();
  });
  for (const Explanation& fit : fits) best = std::max(best, fit.weight);
  for (Explanation& fit : fits) fit.weight = std::exp(fit.weight - best);
  std::erase_if(fits, [](const Explanation& fit) { return fit.weight < kTuning.work.negligible; });
  double total = 0;
  for (const Explanation& fit : fits) total += fit.weight;
  for (Explanation& fit : fits) fit.weight /= total;
  std::stable_sort(fits.begin(), fits.end(), [](auto& a, auto& b) { return a.weight > b.weight; });
}

}  // namespace

Trend::Trend(const Readings& all, const Tuning& tuning)
    : tuning_(tuning.trend), varies_between_runs_(all.varies_between_runs) {
  if (all.rising.empty()) return;
  std::vector<Reading> readings = all.rising;
  // The filter is surest at the reading that it takes last, so that must be the top pass.
  if (all.beyond) readings.insert(readings.end() - (readings.size() > 1 ? 1 : 0), *all.beyond);
  rising_count_ = static_cast<int>(readings.size()) - 1;
  rise_ = readings.back().value / all.floor;

  const double forgetting = tuning.uses(Rule::forget) ? tuning_.forgetting : 0;
  std::vector<double> relevance;
  relevance.reserve(readings.size());
  for (const Reading& reading : readings) {
    relevance.push_back(std::pow(std::min(1.0, reading.value / readings.back().value), forgetting));
  }
  const double lateness = tuning.uses(Rule::late_exponential)
                              ? std::log1p(std::exp(readings.front().x) / tuning_.exponential_sizes)
                              : 0;
  explanations_ = unfitted(all, tuning);
  for (Explanation& fit : explanations_) {
    begin(fit, readings.front());
    double log_evidence = 0;
    for (std::size_t i = 1; i < readings.size(); ++i) {
      log_evidence += relevance[i] * observe(fit, readings[i]);
    }
    fit.weight = std::log(fit.weight) - fit.bend * lateness + log_evidence;
  }
  keep_likely(explanations_);
}

double Trend::degree(const Explanation& fit) const {
  return std::max(fit.state[1], tuning_.least_degree);
}

// The Kalman filter's prediction step.
void Trend::advance(Explanation& fit, double x) const {
  const double run = stretch(fit.bend, x - fit.x);
  const double steepening = 1 + fit.bend * run;
  const double folds = std::abs(run) * degree(fit);
  const Eigen::Matrix2d step{{1, run}, {0, steepening}};
  const double drift = square(fit.roughness * degree(fit)) * folds;
  const double level_drift = square(tuning_.level_drift * fit.roughness) * folds;
  const Eigen::Matrix2d wander{{drift * run * run / 3 + level_drift, drift * run * steepening / 2},
                               {drift * run * steepening / 2, drift * square(steepening)}};
  fit.x = x;
  fit.state = step * fit.state;
  fit.covariance = step * fit.covariance * step.transpose() + wander;
}

void Trend::begin(Explanation& fit, const Reading& reading) const {
  const double excess = reading.value - fit.start_up;
  const double hidden = tuning_.hidden_share * fit.start_up;
  const double feared =
      tuning_.feared_degree * std::max(0.0, 1 - fit.bend) +
      fit.bend * std::min(tuning_.feared_rate * std::exp(reading.x) + 1, tuning_.most_hidden_folds);
  const double variance =
      excess > hidden ? square(fit.noise * reading.value / excess) : tuning_.hidden_variance;
  fit.x = reading.x;
  fit.state = {std::log(std::max(excess, hidden)), feared};
  fit.covariance = Eigen::Vector2d(variance, square(tuning_.feared_spread * feared)).asDiagonal();
}

// The filter's update step. Returns the log density with which the reading was predicted.
double Trend::observe(Explanation& fit, const Reading& reading) const {
  advance(fit, reading.x);
  const double excess = std::max(reading.value - fit.start_up, tuning_.hidden_share * fit.start_up);
  const double surprise = std::log(excess) - fit.state[0];
  const double variance = fit.covariance(0, 0) + square(fit.noise * reading.value / excess);
  const Eigen::Vector2d gain = fit.covariance.col(0) / variance;
  fit.state += gain * surprise;
  fit.covariance -= gain * gain.transpose() * variance;
  const double spread = std::sqrt(variance);
  return t_log_density(surprise / spread) - std::log(spread * excess);
}

double Trend::predict(double x) const {
  const std::size_t count = std::min(kTuning.work.enough_for_a_mean, explanations_.size());
  const double most = kTuning.guards.most_folds;
  double mean_log = 0;
  double weight = 0;
  for (const Explanation& fit : std::span(explanations_).first(count)) {
    weight += fit.weight;
    const double log_excess = fit.state[0] + degree(fit) * stretch(fit.bend, x - fit.x);
    mean_log += fit.weight * std::log(fit.start_up + std::exp(std::clamp(log_excess, -most, most)));
  }
  return std::exp(mean_log / weight);
}

Crossing Trend::crossing(double limit, double caution) const {
  Crossing crossing;
  crossing.near_ = tuning_.near;
  double log_jitter = 0;
  for (const Explanation& fit : explanations_) {
    const double room = std::max(limit - fit.start_up, tuning_.hidden_share * limit);
    const double folds = std::log(room) - fit.state[0];
    Explanation there = fit;
    advance(there, fit.x + unstretch(fit.bend, folds / degree(fit)));
    const double error = caution * std::sqrt(std::max(there.covariance(0, 0), kTuning.guards.tiny));
    crossing.components_.push_back({fit.weight, fit.x, fit.bend, degree(fit),
                                    std::asinh(folds / tuning_.near),
                                    error / std::hypot(tuning_.near, folds)});
    log_jitter += fit.weight * std::log(fit.noise / degree(there));
  }
  if (varies_between_runs_) crossing.jitter_ = std::exp(log_jitter);
  return crossing;
}

double Crossing::chance_below(double x) const {
  double chance = 0;
  for (const Component& part : components_) {
    const double folds = part.degree * stretch(part.bend, x - part.x);
    chance += part.weight * t_below((std::asinh(folds / near_) - part.centre) / part.spread);
  }
  return chance;
}

double Crossing::quantile(double chance) const {
  const auto excess = [&](double x) { return chance_below(x) - chance; };
  const auto close = [](double a, double b) { return b - a <= kTuning.work.precision; };
  const double low = position(0);
  const double high = position(kLargestSize);
  const double at_low = excess(low);
  const double at_high = excess(high);
  if (!(at_low < 0)) return low;
  if (!(at_high > 0)) return high;
  boost::uintmax_t steps = kTuning.work.most_steps;
  return boost::math::tools::toms748_solve(excess, low, high, at_low, at_high, close, steps).second;
}

}  // namespace howbig::planner
