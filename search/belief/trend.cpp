#include "belief/trend.hpp"

#include <algorithm>
#include <cmath>

#include "belief/priors.hpp"
#include "belief/solve.hpp"
#include "scale.hpp"

namespace howbig::planner {
namespace {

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
  std::ranges::stable_sort(fits, std::greater(), &Explanation::weight);
}

}  // namespace

Trend::Trend(Readings readings, const Tuning& tuning, std::optional<Hint> hint)
    : readings_(std::move(readings)), hint_(std::move(hint)) {
  if (readings_.flat.empty()) return;
  std::vector<Reading> rising = readings_.rising;
  // The filter is surest at the reading that it takes last, so that must be the top pass.
  if (readings_.beyond) {
    rising.insert(rising.end() - (rising.size() > 1 ? 1 : 0), *readings_.beyond);
  }

  // Small sizes live in caches and follow laws of their own, so cheap readings count for less.
  std::vector<double> relevance;
  relevance.reserve(rising.size());
  for (const Reading& reading : rising) {
    relevance.push_back(
        std::pow(std::min(1.0, reading.value / rising.back().value), tuning.trend.forgetting));
  }
  explanations_ = candidates(readings_, rising.empty() ? std::nullopt : std::optional(rising[0]),
                             hint_, tuning);
  for (Explanation& fit : explanations_) {
    fit.weight = std::log(fit.weight);
    for (std::size_t i = 1; i < rising.size(); ++i) {
      fit.weight += relevance[i] * fit.observe(rising[i].x, rising[i].value).log_density();
    }
  }
  keep_likely(explanations_);
}

int Trend::rising_count() const {
  return static_cast<int>(readings_.rising.size()) + (readings_.beyond ? 1 : 0);
}

double Trend::likeness() const {
  return mean([](const Explanation& fit) { return fit.axis.profile != nullptr ? 1 : 0; });
}

double Trend::predict(double x) const {
  return std::exp(mean([&](const Explanation& fit) { return std::log(fit.predict(x)); }));
}

double Trend::chance_under(double x, double amount) const {
  return mean([&](Explanation fit) {
    return t_below(fit.observe(x, amount).error / kTuning.forecasts.error_scale);
  });
}

double Trend::amount_at(double x, double chance) const {
  constexpr double kWidestRatio = 1e30;
  const auto amount = [&](double folds) { return readings_.top().value * std::exp(folds); };
  const double folds = solve([&](double at) { return chance_under(x, amount(at)); }, chance,
                             -std::log(kWidestRatio), std::log(kWidestRatio));
  return std::max(amount(folds), readings_.floor);
}

double Trend::degree() const {
  const double top = empty() ? 0 : readings_.top().x;
  return mean([&](const Explanation& fit) { return fit.slope() * fit.axis.steepness(top); });
}

Texture Trend::texture() const {
  return {mean([](const Explanation& fit) { return fit.texture.drift; }),
          mean([](const Explanation& fit) { return fit.texture.steps; })};
}

Crossing Trend::crossing(double limit) const {
  Crossing crossing;
  double log_jitter = 0;
  for (const Explanation& fit : explanations_) {
    const Reach& reach = crossing.parts_.emplace_back(fit.weight, fit.reach(limit)).second;
    log_jitter += fit.weight * std::log(reach.jitter());
  }
  if (readings_.varies_between_runs) crossing.jitter_ = std::exp(log_jitter);
  return crossing;
}

double Crossing::chance_below(double x) const {
  double chance = 0;
  for (const auto& [weight, reach] : parts_) chance += weight * reach.chance_below(x);
  return chance;
}

double Crossing::quantile(double chance) const {
  return solve([&](double x) { return chance_below(x); }, chance, position(0),
               position(kLargestSize));
}

}  // namespace howbig::planner
