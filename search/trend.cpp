#include "trend.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "scale.hpp"

namespace howbig::planner {
namespace {

struct Choice {
  double value;
  double prior;
};

// The priors and constants here and in lookahead.cpp were fitted together, by replaying searches
// over measured and generated curves (docs/search.md). None of them can make an answer untrue.

// Between the two pure laws lie curves that steepen slowly, as caches and tables fill; beyond the
// exponential lies the factorial.
constexpr std::array<Choice, 6> kBends{
    {{0, 1}, {0.12, 0.4}, {0.3, 0.4}, {0.6, 0.4}, {1, 1.4}, {1.35, 0.7}}};

// Roughness is the relative drift of the degree while cost grows e-fold. The level drifts too, by
// this share of it, which is what steps and jags look like.
constexpr std::array<Choice, 4> kRoughnesses{{{0.002, 0.8}, {0.026, 1}, {0.18, 1}, {0.4, 0.4}}};
constexpr double kLevelDrift = 0.27;

constexpr std::array<Choice, 3> kTimingNoises{{{0.012, 0.9}, {0.035, 1}, {0.12, 0.15}}};
constexpr std::array<Choice, 3> kCountingNoises{{{0.0005, 1}, {0.005, 0.5}, {0.04, 0.2}}};

// What a reading says about the explanations fades as cost grows on: by this much for each e-fold.
constexpr double kForgetting = 0.22;

// Before growth shows, it is taken to be just about to, at this share of the start-up cost, and
// to be steep, since a step too short is cheap and a step too long is not. An exponential's local
// degree is n times its rate, but few programs hide many e-folds of growth in their start-up, and
// past some size an exponential that has not shown itself is ever less likely.
constexpr double kHiddenShare = 0.055;
constexpr double kFearedDegree = 3.5;
constexpr double kFearedRate = 0.5;
constexpr double kMostHiddenFolds = 7.5;
constexpr double kExponentialSizes = 130;

// Cost is never expected to stop growing, even where it has.
constexpr double kLeastDegree = 0.12;

// Within this many e-folds of the limit errors add; further away they multiply the distance.
constexpr double kNear = 0.17;

double square(double value) { return value * value; }

// Student's t with four degrees of freedom: one odd reading must not discredit an explanation.
double t_log_density(double z) { return -2.5 * std::log1p(z * z / 4); }

double t_below(double z) {
  const double u = z / std::sqrt(1 + z * z / 4);
  return 0.5 + 0.375 * u * (1 - u * u / 12);
}

// The growth of log cost over a distance, for each unit of local degree, and its inverse.
double stretch(double bend, double distance) {
  return bend == 0 ? distance : std::expm1(bend * distance) / bend;
}

double unstretch(double bend, double growth) {
  return bend == 0 ? growth : std::log1p(std::max(bend * growth, -0.99)) / bend;
}

double degree(const Explanation& fit) { return std::max(fit.state[1], kLeastDegree); }

// The Kalman filter's prediction step.
void advance(Explanation& fit, double x) {
  const double run = stretch(fit.bend, x - fit.x);
  const double steepening = 1 + fit.bend * run;
  const double folds = std::abs(run) * degree(fit);
  const Eigen::Matrix2d step{{1, run}, {0, steepening}};
  const double drift = square(fit.roughness * degree(fit)) * folds;
  const double level_drift = square(kLevelDrift * fit.roughness) * folds;
  const Eigen::Matrix2d wander{{drift * run * run / 3 + level_drift, drift * run * steepening / 2},
                               {drift * run * steepening / 2, drift * square(steepening)}};
  fit.x = x;
  fit.state = step * fit.state;
  fit.covariance = step * fit.covariance * step.transpose() + wander;
}

void begin(Explanation& fit, const Reading& reading) {
  const double excess = reading.value - fit.start_up;
  const double hidden = kHiddenShare * fit.start_up;
  const double feared =
      kFearedDegree * std::max(0.0, 1 - fit.bend) +
      fit.bend * std::min(kFearedRate * std::exp(reading.x) + 1, kMostHiddenFolds);
  const double variance = excess > hidden ? square(fit.noise * reading.value / excess) : 2;
  fit.x = reading.x;
  fit.state = {std::log(std::max(excess, hidden)), feared};
  fit.covariance = Eigen::Vector2d(variance, square(0.6 * feared)).asDiagonal();
}

// The filter's update step. Returns the log density with which the reading was predicted.
double observe(Explanation& fit, const Reading& reading) {
  advance(fit, reading.x);
  const double excess = std::max(reading.value - fit.start_up, kHiddenShare * fit.start_up);
  const double surprise = std::log(excess) - fit.state[0];
  const double variance = fit.covariance(0, 0) + square(fit.noise * reading.value / excess);
  const Eigen::Vector2d gain = fit.covariance.col(0) / variance;
  fit.state += gain * surprise;
  fit.covariance -= gain * gain.transpose() * variance;
  const double spread = std::sqrt(variance);
  return t_log_density(surprise / spread) - std::log(spread * excess);
}

double log_evidence(Explanation& fit, const std::vector<Reading>& readings,
                    const std::vector<double>& relevance) {
  begin(fit, readings.front());
  double total = 0;
  for (std::size_t i = 1; i < readings.size(); ++i) {
    total += relevance[i] * observe(fit, readings[i]);
  }
  return total;
}

// A long flat stretch is all start-up; a lone first reading may be mostly work.
std::vector<Choice> start_ups(const Readings& readings) {
  const double doubt = std::pow(0.3, readings.flat_count - 1);
  return {{readings.floor, 1}, {0.75 * readings.floor, doubt}, {0, doubt}};
}

void keep_likely(std::vector<Explanation>& fits) {
  constexpr double kNegligible = 0.01;
  double best = -HUGE_VAL;
  std::erase_if(fits, [](const Explanation& fit) {
    return !std::isfinite(fit.weight) || !fit.state.allFinite() || !fit.covariance.allFinite();
  });
  for (const Explanation& fit : fits) best = std::max(best, fit.weight);
  for (Explanation& fit : fits) fit.weight = std::exp(fit.weight - best);
  std::erase_if(fits, [](const Explanation& fit) { return fit.weight < kNegligible; });
  double total = 0;
  for (const Explanation& fit : fits) total += fit.weight;
  for (Explanation& fit : fits) fit.weight /= total;
  std::stable_sort(fits.begin(), fits.end(), [](auto& a, auto& b) { return a.weight > b.weight; });
}

}  // namespace

Trend::Trend(const Evidence& evidence, std::string_view resource)
    : varies_between_runs_(is_duration(resource)) {
  const Readings all = read(evidence, resource);
  if (all.rising.empty()) return;
  std::vector<Reading> readings = all.rising;
  // The filter is surest at the reading that it takes last, and the search goes on from the top
  // pass.
  if (all.beyond) readings.insert(readings.end() - (readings.size() > 1 ? 1 : 0), *all.beyond);
  rising_count_ = static_cast<int>(readings.size()) - 1;
  rise_ = readings.back().value / all.floor;

  std::vector<double> relevance;
  relevance.reserve(readings.size());
  for (const Reading& reading : readings) {
    relevance.push_back(
        std::pow(std::min(1.0, reading.value / readings.back().value), kForgetting));
  }
  const double lateness = std::log1p(std::exp(readings.front().x) / kExponentialSizes);
  for (const Choice& start_up : start_ups(all)) {
    for (const Choice& bend : kBends) {
      for (const Choice& roughness : kRoughnesses) {
        for (const Choice& noise : varies_between_runs_ ? kTimingNoises : kCountingNoises) {
          Explanation fit{start_up.value, bend.value, noise.value, roughness.value};
          fit.weight = std::log(start_up.prior * bend.prior * roughness.prior * noise.prior) -
                       bend.value * lateness + log_evidence(fit, readings, relevance);
          explanations_.push_back(fit);
        }
      }
    }
  }
  keep_likely(explanations_);
}

double Trend::predict(double x) const {
  constexpr std::size_t kEnoughForAMean = 12;
  double mean_log = 0;
  double weight = 0;
  for (const Explanation& fit :
       std::span(explanations_).first(std::min(kEnoughForAMean, explanations_.size()))) {
    weight += fit.weight;
    const double log_excess = fit.state[0] + degree(fit) * stretch(fit.bend, x - fit.x);
    mean_log += fit.weight * std::log(fit.start_up + std::exp(std::clamp(log_excess, -99.0, 99.0)));
  }
  return std::exp(mean_log / weight);
}

Crossing Trend::crossing(double limit, double caution) const {
  Crossing crossing;
  double log_jitter = 0;
  for (const Explanation& fit : explanations_) {
    const double room = std::max(limit - fit.start_up, kHiddenShare * limit);
    const double folds = std::log(room) - fit.state[0];
    Explanation there = fit;
    advance(there, fit.x + unstretch(fit.bend, folds / degree(fit)));
    const double error = caution * std::sqrt(std::max(there.covariance(0, 0), 1e-12));
    crossing.components_.push_back({fit.weight, fit.x, fit.bend, degree(fit),
                                    std::asinh(folds / kNear), error / std::hypot(kNear, folds)});
    log_jitter += fit.weight * std::log(fit.noise / degree(there));
  }
  if (varies_between_runs_) crossing.jitter_ = std::exp(log_jitter);
  return crossing;
}

double Crossing::chance_below(double x) const {
  double chance = 0;
  for (const Component& part : components_) {
    const double folds = part.degree * stretch(part.bend, x - part.x);
    chance += part.weight * t_below((std::asinh(folds / kNear) - part.centre) / part.spread);
  }
  return chance;
}

double Crossing::quantile(double chance) const {
  double low = position(0);
  double high = position(kLargestSize);
  while (high - low > 1e-5) {
    const double middle = (low + high) / 2;
    (chance_below(middle) < chance ? low : high) = middle;
  }
  return high;
}

}  // namespace howbig::planner
