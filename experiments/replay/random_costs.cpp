#include "random_costs.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/format.h>
#include <boost/math/special_functions/erf.hpp>
#include <nlohmann/json.hpp>

namespace howbig::replay {
namespace {

double normal_at(double quantile) {
  return std::numbers::sqrt2 * boost::math::erf_inv(2 * quantile - 1);
}

struct Spread {
  const char* name;
  double (*log_factor)(double quantile);
};

constexpr auto kSpreads = std::to_array<Spread>({
    {"log-normal", normal_at},
    {"restarts", [](double p) { return std::log(-std::log2(1 - p)); }},
    {"a heavy tail", [](double p) { return -std::log(2 - 2 * p); }},
    {"some stuck", [](double p) { return p < 0.85 ? normal_at(p / 0.85) / 2 : HUGE_VAL; }},
    {"two kinds", [](double p) { return normal_at(p) / 2 - (p < 0.4 ? 2.5 : 0); }},
});

RandomFamily generated_family(const std::string& name, const Spread& spread, bool is_awkward) {
  Dice dice(name);
  const double start_up = dice.magnitude(1e-6, 3e-3);
  const double width = dice.magnitude(0.3, 1.5);
  const double bound = dice.magnitude(30, 5000);
  const double bend = is_awkward ? dice.between(0.1, 1.4) : dice.one_of(std::array{0.0, 1.0});
  const double degree = bend > 0.3 ? dice.between(8, 20) * bend : dice.between(1.5, 4);
  const double wave = is_awkward ? dice.between(0, 0.2) : 0;
  const double phase = dice.between(0, 7);
  const double widening = is_awkward ? dice.between(0, 0.15) : 0;
  return {name, is_awkward ? "awkward" : spread.name, [=](double n, double quantile) {
            const double x = std::log(n / bound);
            const double level = degree * (bend > 0 ? std::expm1(bend * x) / bend : x);
            const double scatter = width * std::exp(widening * std::clamp(level, -8.0, 2.0));
            return start_up + std::exp(std::min(50.0, level + wave * std::sin(level + phase) +
                                                          scatter * spread.log_factor(quantile)));
          }};
}

// Each rank of the timings goes straight between sizes in log-log, and on beyond the last.
RandomFamily measured_family(const std::string& name, const nlohmann::json& points) {
  std::vector<double> xs;
  std::vector<std::vector<double>> timings;
  for (const auto& point : points) {
    xs.push_back(std::log(point.at("n").get<double>()));
    timings.push_back(point.at("seconds"));
  }
  const auto seconds = [=](double n, double quantile) {
    const double x = std::log(n);
    const auto to =
        static_cast<std::size_t>(std::upper_bound(xs.begin() + 1, xs.end() - 1, x) - xs.begin());
    const auto rank = static_cast<std::size_t>(quantile * static_cast<double>(timings[to].size()));
    const double from = timings[to - 1][rank];
    return from * std::pow(timings[to][rank] / from, (x - xs[to - 1]) / (xs[to] - xs[to - 1]));
  };
  const double limit = seconds(std::exp(Dice(name).between(xs[xs.size() - 3], xs.back())), 0.5);
  return {name, "measured", [=](double n, double quantile) { return seconds(n, quantile) / limit; },
          points.front().at("n")};
}

Trial fresh_run(const RandomFamily& family, Size n, Dice& dice) {
  const double seconds = family.seconds(static_cast<double>(n), dice.between(1e-4, 1 - 1e-4));
  if (seconds < 1) return {n, Fit::fits, {{resource::kTime, seconds}}};
  return {n, Fit::over, {{resource::kTime, 1}}, resource::kTime};
}

Estimated assessed(const RandomFamily& family, double chance, const Forecast& estimate) {
  const Size bound = family.bound(chance);
  const auto cost = [&](Size n) { return family.seconds(static_cast<double>(n), chance); };
  return {std::abs(std::log(cost(estimate.estimate) / cost(bound))),
          estimate.low <= bound && bound <= estimate.high};
}

}  // namespace

Size RandomFamily::bound(double chance) const {
  Size n = first;
  while (seconds(static_cast<double>(n + 1), chance) < 1) ++n;
  return n;
}

std::vector<RandomFamily> families(const std::vector<int>& seeds) {
  constexpr int kOfEach = 15;
  const auto solvers = nlohmann::json::parse(std::ifstream(CURVES "/spreads.json"));
  std::vector<RandomFamily> all;
  for (const int seed : seeds) {
    for (int i = 0; i < kOfEach; ++i) {
      const auto name = [&](const std::string& kind) {
        return fmt::format("{}/{}/{}", kind, i, seed);
      };
      for (const auto& solver : solvers) {
        all.push_back(measured_family(name(solver.at("name")), solver.at("points")));
      }
      for (const Spread& spread : kSpreads) {
        all.push_back(generated_family(name(spread.name), spread, false));
      }
      all.push_back(generated_family(name("awkward"), Dice(name("spread")).one_of(kSpreads), true));
    }
  }
  return all;
}

// To be quick, it asks for more sizes at a time as the runs add up.
Estimated survey(const RandomFamily& family, double chance, double budgets) {
  constexpr int kRunsForEachWorker = 6;
  const Problem problem{.budget = {{resource::kTime, 1}},
                        .sizes = Sizes::range(family.first),
                        .tolerance = 0,
                        .chance = chance};
  Dice dice("runs of " + family.name);
  for (Trials trials;;) {
    const Decision decision =
        decide(problem, trials, {1 + static_cast<int>(trials.size()) / kRunsForEachWorker});
    if (budgets <= 0 || decision.run.empty()) {
      return assessed(family, chance, decision.estimate.value_or(Forecast{family.first}));
    }
    for (const Errand& errand : decision.run) {
      if (budgets > 0) {
        budgets -= trials.emplace_back(fresh_run(family, errand.n, dice)).used.at(resource::kTime);
      }
    }
  }
}

Estimated staircase(const RandomFamily& family, double chance, double budgets) {
  constexpr double kFirstStep = 0.8;
  Dice dice("runs of " + family.name);
  double x = std::log(family.first);
  const auto size = [&] { return std::max<Size>(std::llround(std::exp(x)), family.first); };
  bool fitted = true;
  for (int turns = 1; budgets > 0;) {
    const Trial trial = fresh_run(family, size(), dice);
    budgets -= trial.used.at(resource::kTime);
    if (fitted != (trial.fit == Fit::fits)) ++turns;
    fitted = trial.fit == Fit::fits;
    x += kFirstStep * ((fitted ? 1 : 0) - chance) / turns;
  }
  return assessed(family, chance, {size()});
}

}  // namespace howbig::replay
