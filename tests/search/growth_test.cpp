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

}  // namespace

TEST_CASE("the growth law is named through the start-up cost", "[search]") {
  CHECK(law_of([](double n) { return 0.3 + 1e-6 * n; }) == "linear n^1.0");
  CHECK(law_of([](double n) { return 0.3 + 1e-9 * n * n * n; }) == "polynomial n^3.0");
  CHECK(law_of([](double n) { return 0.01 + 1e-6 * std::pow(2.1, n); }) == "exponential 2.1^n");
  CHECK(law_of([](double n) { return 0.01 + 1e-4 * std::pow(1.05, n); }) == "exponential 1.050^n");
}

TEST_CASE("no law is claimed for a cliff or for scatter", "[search]") {
  CHECK(law_of([](double n) { return n < 5000 ? 1 : 500; }) == "none");
  std::vector<Trial> scatter;
  for (Size n = 1; const double seconds : {0.1, 0.5, 9.0, 0.7, 30.0, 2.0, 50.0}) {
    scatter.push_back({n *= 2, Fit::fits, {{"time", seconds}}});
  }
  CHECK_FALSE(fit_growth(scatter, "time"));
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

}  // namespace howbig::test
