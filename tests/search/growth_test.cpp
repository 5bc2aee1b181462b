#include <cmath>
#include <random>

#include "support/simulation.hpp"

namespace howbig::test {
namespace {

std::string law_of(const std::function<double(double)>& seconds) {
  const auto growth =
      fit_growth(simulate({.budget = {{"time", 100}}}, timed(100, seconds)).trials, "time");
  return growth ? growth->law_name() + " " + growth->formula() : "none";
}

std::optional<Growth> law_through(const std::map<Size, double>& seconds) {
  std::vector<Trial> trials;
  trials.reserve(seconds.size());
  for (const auto& [n, took] : seconds) trials.push_back({n, Fit::fits, {{"time", took}}});
  return fit_growth(trials, "time");
}

}  // namespace

TEST_CASE("the growth law is named through the start-up cost", "[search]") {
  CHECK(law_of([](double n) { return 0.3 + 1e-6 * n; }) == "linear n^1.0");
  CHECK(law_of([](double n) { return 0.3 + 1e-9 * n * n * n; }) == "polynomial n^3.0");
  CHECK(law_of([](double n) { return 0.01 + 1e-6 * std::pow(2.1, n); }) == "exponential 2.1^n");
  CHECK(law_of([](double n) { return 0.01 + 1e-4 * std::pow(1.05, n); }) == "exponential 1.050^n");
}

TEST_CASE("a law's margin is wider for noisier readings, and holds the true rate", "[search]") {
  std::mt19937 random(2);
  std::map<double, double> margins;
  int named = 0;
  int held = 0;
  for (int curve = 0; curve < 200; ++curve) {
    const double noise = curve % 2 == 0 ? 0.01 : 0.1;
    std::map<Size, double> seconds;
    for (Size n = 1; n < 3000; n *= 2) {
      seconds[n] =
          (0.1 + 1e-4 * std::pow(n, 1.7)) * std::lognormal_distribution<>(0, noise)(random);
    }
    const auto growth = law_through(seconds);
    if (!growth) continue;
    ++named;
    held += std::abs(growth->rate - 1.7) <= growth->rate_error ? 1 : 0;
    margins[noise] = std::max(margins[noise], growth->rate_error);
  }
  CHECK(named >= 150);
  CHECK(held >= 0.9 * named);
  CHECK(margins[0.1] > margins[0.01]);
  CHECK(Growth{Growth::Law::polynomial, 0, 1, 2.96, 0.11}.margin() == "0.2");
  CHECK(Growth{Growth::Law::exponential, 0, 1, 1.05, 0.0004}.margin() == "0.001");
}

TEST_CASE("a slow exponential without start-up is no polynomial", "[search]") {
  int named = 0;
  for (const double base : {1.02, 1.05, 1.1, 1.2, 1.3, 1.5}) {
    for (const double scale : {0.001, 0.01, 0.2}) {
      const std::string law = law_of([=](double n) { return scale * std::pow(base, n); });
      CAPTURE(base, scale, law);
      CHECK((law == "none" || law.starts_with("exponential")));
      named += law == "none" ? 0 : 1;
    }
  }
  CHECK(named >= 15);
}

TEST_CASE("no law is claimed for a cliff or for scatter", "[search]") {
  CHECK(law_of([](double n) { return n < 5000 ? 1 : 500; }) == "none");
  std::vector<Trial> scatter;
  for (Size n = 1; const double seconds : {0.1, 0.5, 9.0, 0.7, 30.0, 2.0, 50.0}) {
    scatter.push_back({n *= 2, Fit::fits, {{"time", seconds}}});
  }
  CHECK_FALSE(fit_growth(scatter, "time"));
}

TEST_CASE("no law is claimed from too little", "[search]") {
  CHECK_FALSE(law_through({{1, 0.002}, {2, 0.05}, {3, 1.2}}));
  CHECK_FALSE(law_through({{4, 0.0025}, {5, 0.0026}, {6, 0.008}, {9, 3}}));
  CHECK_FALSE(law_through({{200, 55}, {1000, 240}, {2000, 290}, {4000, 380}, {10000, 1200}}));
  CHECK(law_through({{10, 3.1}, {20, 6.3}, {40, 12.4}, {80, 25.2}}).value().formula() == "n^1.0");
}

TEST_CASE("noise withholds a law rather than changing it", "[search]") {
  constexpr int kCurves = 600;
  const auto [noise, least_named] = GENERATE(std::pair{0.02, 0.75}, std::pair{0.15, 0.15});
  std::mt19937 random(1);
  int named = 0;
  int wrong = 0;
  for (int curve = 0; curve < kCurves; ++curve) {
    const bool exponential = curve % 2 == 1;
    const double rate = 1 + curve % 3 + (exponential ? 1 : 0);
    std::map<Size, double> seconds;
    for (int step = 0; step < 5 + curve % 4 / 2; ++step) {
      const Size n = exponential ? 1 + 2 * step : Size{10} << step;
      const double work = exponential ? std::pow(rate, n) : std::pow(2, rate * step);
      seconds[n] = (1 + work) * std::lognormal_distribution<>(0, noise)(random);
    }
    const auto growth = law_through(seconds);
    if (!growth) continue;
    ++named;
    const bool same_law = (growth->law == Growth::Law::exponential) == exponential;
    wrong += same_law && std::abs(growth->rate / rate - 1) < 0.25 ? 0 : 1;
  }
  CHECK(wrong <= kCurves / 50);
  CHECK(named >= least_named * kCurves);
}

TEST_CASE("a forecast uses its time, and its interval holds the bound", "[search]") {
  const double degree = GENERATE(1.0, 2.0, 3.0);
  std::mt19937 random(7);
  const Problem problem{.budget = {{"time", 3600}}};
  std::vector<Trial> trials;
  double left = 60;
  while (const auto n = scout(problem, trials, left).next) {
    const double seconds = (0.02 + 3600 * std::pow(static_cast<double>(*n) / 50'000, degree)) *
                           std::lognormal_distribution<>(0, 0.02)(random);
    left -= seconds;
    if (left < 0) break;  // The driver would have stopped it.
    trials.push_back({*n, Fit::fits, {{"time", seconds}}});
  }
  CHECK(left < 45);
  const auto estimate = forecast(problem, trials);
  REQUIRE(estimate);
  CHECK(estimate->low <= 50'000);
  CHECK(estimate->high >= 50'000);
  CHECK(estimate->high < 5 * estimate->low);
}

TEST_CASE("a forecast from flat readings is withheld", "[search]") {
  CHECK_FALSE(forecast({.budget = {{"time", 3600}}}, {{1, Fit::fits, {{"time", 1}}},
                                                      {9, Fit::fits, {{"time", 1.01}}},
                                                      {80, Fit::fits, {{"time", 1}}}}));
}

TEST_CASE("a law that the curve has left before the bound is not given", "[search]") {
  // Where it turns cubic. At the bound it then costs 1.6, 2.1 or 3.3 times what it would have.
  const double bend = GENERATE(30000.0, 20000.0, 10000.0);
  const auto bent = [&](double n) {
    return 0.002 + n * 1e-3 * std::max(1.0, std::pow(n / bend, 2));
  };
  const auto law = fit_growth(simulate({.budget = {{"time", 60}}}, timed(60, bent)).trials, "time");
  CHECK((!law || law->rate > 2.5));
}

}  // namespace howbig::test
