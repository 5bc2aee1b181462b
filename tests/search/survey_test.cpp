// Searches with a chance, on made-up random costs.
#include <cmath>
#include <random>

#include "howbig/search.hpp"
#include "plan/decide.hpp"
#include "support/catch.hpp"

namespace howbig::test {
namespace {

struct Surveyed {
  Decision verdict;
  std::vector<Trial> trials;
};

// The limit is 1 s. `cost` gets a uniform luck, and gives NaN for a crash.
Surveyed surveyed(const std::function<double(double n, double luck)>& cost, double chance = 0.5,
                  const Sizes& sizes = {}, unsigned seed = 1) {
  const Problem problem{
      .budget = {{"time", 1}}, .sizes = sizes, .tolerance = 0.1, .chance = chance};
  std::mt19937 random(seed);
  for (std::vector<Trial> trials;;) {
    const Decision decision =
        decide(problem, trials, Team{1 + static_cast<int>(trials.size() / 20)});
    if (!decision.next) return {decision, trials};
    REQUIRE(trials.size() < 3000);
    for (const Errand& errand : decision.run) {
      const double seconds =
          cost(static_cast<double>(errand.n), (static_cast<double>(random()) + 0.5) / 0x1p32);
      Trial& trial =
          trials.emplace_back(Trial{errand.n, Fit::fits, {{"time", std::fmin(seconds, 1)}}});
      if (seconds >= 1) std::tie(trial.fit, trial.limited_by) = std::pair(Fit::over, "time");
      if (std::isnan(seconds)) trial.fit = Fit::failed;
    }
  }
}

// Half of its runs fit at 200, and nine in ten at 182.
double restarting(double n, double luck) {
  return 0.001 + std::exp((n - 200) / 15) * -std::log2(luck);
}

}  // namespace

TEST_CASE("a random cost's bound is estimated to the tolerance, for the chance asked", "[search]") {
  const auto [chance, bound] =
      GENERATE(table<double, double>({{0.5, 200}, {0.9, 182}, {0.1, 228}}));
  const auto [verdict, trials] = surveyed(restarting, chance);
  REQUIRE(verdict.status == Status::estimated);
  const auto& [estimate, low, high, limited_by] = verdict.estimate.value();
  CHECK(static_cast<double>(estimate) == Approx(bound).epsilon(0.07));
  CHECK(10 * (high - low) <= estimate + 10);
  CHECK(limited_by == "time");
  CHECK_FALSE(verdict.largest);
  CHECK(std::ranges::max(trials, {}, &Trial::n).n < 300);
}

TEST_CASE("a cliff that no cost foretells is found by which runs fit", "[search]") {
  const double cliff = GENERATE(7.0, 100.0, 33333.0);
  const double rise = GENERATE(0.0, 0.001, 0.05, 0.3);
  const auto [verdict, trials] = surveyed(
      [&](double n, double luck) { return n > cliff ? 9 : 1e-6 * (1 + luck) + rise * n / cliff; });
  REQUIRE(verdict.status == Status::estimated);
  CHECK(static_cast<double>(verdict.estimate->estimate) == Approx(cliff).epsilon(0.1));
  CHECK(std::ranges::count(trials, Fit::over, &Trial::fit) < 30);
}

TEST_CASE("instances that overrun at any size are no bound", "[search]") {
  const auto seed = static_cast<unsigned>(GENERATE(range(1, 13)));
  const auto [verdict, trials] =
      surveyed([](double n, double luck) { return luck < 0.2 ? 9 : n * n / 1e6; }, 0.5, {}, seed);
  CHECK(static_cast<double>(verdict.estimate.value().estimate) == Approx(1000).epsilon(0.06));
}

TEST_CASE("instances that fit at any size leave no bound for a low chance", "[search]") {
  const auto cost = [](double n, double luck) { return luck < 0.4 ? 1e-6 : n * n / 1e6; };
  CHECK(surveyed(cost, 0.2, Sizes::range(1, 100'000)).verdict.status == Status::max);
}

TEST_CASE("a chance that no size has gives none, and one that all have gives max", "[search]") {
  const auto seed = static_cast<unsigned>(GENERATE(range(1, 5)));
  const auto stuck = [](double n, double luck) { return luck < 0.35 ? 9 : n * n / 1e6; };
  CHECK(surveyed(stuck, 0.9, {}, seed).verdict.status == Status::none);
  const auto trivial = [](double n, double luck) { return luck < 0.7 ? 1e-6 : n * n / 1e6; };
  CHECK(surveyed(trivial, 0.5, Sizes::range(1, 5000), seed).verdict.status == Status::max);
}

TEST_CASE("steady, steep and mostly start-up costs end too", "[search]") {
  const auto bound = [](const auto& cost) {
    return surveyed(cost).verdict.estimate.value().estimate;
  };
  CHECK(bound([](double n, double) { return n * n / 1e12; }) == Approx(1e6).epsilon(0.03));
  CHECK(bound([](double n, double luck) { return (0.5 + luck) * std::tgamma(n + 1) / 1e6; }) == 9);
  CHECK(bound([](double n, double luck) { return 0.7 + 0.02 * luck + 0.29 * n / 500; }) ==
        Approx(500).epsilon(0.1));
}

TEST_CASE("a search with a chance respects the ends of its sizes", "[search]") {
  CHECK(surveyed(restarting, 0.5, Sizes::range(1, 150)).verdict.status == Status::max);
  CHECK(surveyed(restarting, 0.5, Sizes::range(300)).verdict.status == Status::none);
  CHECK(surveyed(restarting, 0.5, Sizes::powers(2)).verdict.estimate.value().estimate == 128);
  CHECK(surveyed([](double, double) { return 0.001; }).verdict.status == Status::unfinished);
}

TEST_CASE("crashes are no overruns of a random cost", "[search]") {
  const auto crashing = [](auto when) {
    return surveyed(
               [&](double n, double luck) { return when(n, luck) ? NAN : restarting(n, luck); })
        .verdict;
  };
  CHECK(crashing([](double n, double) { return n < 10; }).status == Status::estimated);
  CHECK(crashing([](double, double) { return true; }).failed_at == 1);
  CHECK(crashing([](double n, double) { return n > 100; }).failed_at == 101);
  const Decision rare =
      crashing([](double n, double luck) { return n > 1 && std::fmod(luck * 1000, 1) < 0.04; });
  CHECK(rare.status == Status::estimated);
  CHECK_THAT(rare.warnings.at(0), Has("leaves out the runs that failed"));
}

TEST_CASE("no run of a random cost is cancelled", "[search]") {
  const auto [verdict, trials] = surveyed(restarting);
  const Problem problem{.budget = {{"time", 1}}, .tolerance = 0.1, .chance = 0.5};
  const Decision decision = decide(problem, trials, Team{4, {{999, 0.5}}});
  CHECK(decision.status == Status::searching);
  REQUIRE(decision.run.size() == 1);
  CHECK(decision.run.front().n == 999);
}

TEST_CASE("a survey is planned with the tuning that it is given", "[search]") {
  const Problem problem{.budget = {{"time", 1}}, .tolerance = 0.01, .chance = 0.5};
  const std::vector<Trial> trials = surveyed(restarting).trials;
  const auto cheap_runs = [&](double overhead) {
    planner::Tuning tuning;
    tuning.lookahead.overhead = overhead;
    return std::ranges::count_if(planner::decide(problem, trials, tuning, Team{200}).run,
                                 [](const Errand& errand) { return errand.n < 180; });
  };
  CHECK(cheap_runs(100) < cheap_runs(0.003));
}

}  // namespace howbig::test
