#include <algorithm>
#include <cmath>
#include <random>

#include "base/text.hpp"
#include "support/simulation.hpp"

namespace howbig::test {
namespace {

const Problem kMinute{.budget = {{"time", 60}}};

Target breaking(const Target& target, const std::function<bool(Size)>& breaks) {
  return [=](Size n) { return breaks(n) ? Trial{n, Fit::failed, {{"time", 0.01}}} : target(n); };
}

const Target kLinear =
    timed(60, [](double n) { return 0.01 + n * 6e-5; });  // The bound is 999,833.
const Target kDoubling =
    timed(60, [](double n) { return 0.01 + std::pow(2, n - 20) * 50; });  // And 20.

Problem random_problem(std::mt19937_64& random) {
  const auto chance = [&](double p) { return std::bernoulli_distribution(p)(random); };
  Problem problem{.budget = {{"time", 10}, {"memory", 1e9}},
                  .tolerance = chance(0.3) ? 0 : 0.01,
                  .runs = chance(0.2) ? 3 : 1};
  const auto first = static_cast<Size>(random() >> (1 + random() % 63));
  problem.sizes = chance(0.2) ? Sizes::powers(2)
                              : Sizes::range(chance(0.5) ? 0 : first / 2, {}, chance(0.7) ? 1 : 7);
  if (chance(0.3)) problem.start = first;
  if (chance(0.2)) problem.strategy = Strategy::bisect;
  return problem;
}

}  // namespace

TEST_CASE("every search ends on a true verdict, whatever the outcomes", "[search]") {
  std::mt19937_64 random(1);
  const auto chance = [&](double p) { return std::uniform_real_distribution<>()(random) < p; };
  for (int round = 0; round < 150; ++round) {
    CAPTURE(round);
    const Problem problem = random_problem(random);
    const double passing = std::uniform_real_distribution<>(0.2, 1)(random);
    const double steady = chance(0.5) ? 9.99 : 0;
    const Simulation run = simulate(
        problem,
        [&](Size n) {
          const double seconds =
              chance(0.8) ? steady : std::exp(std::uniform_real_distribution<>(-20, 2.3)(random));
          if (chance(passing)) {
            return Trial{n, Fit::fits, {{"time", seconds}, {"memory", seconds * 1e8}}};
          }
          return Trial{n,
                       chance(0.7) ? Fit::over : Fit::failed,
                       {{"time", 10}},
                       chance(0.5) ? "time" : "memory"};
        },
        3000);
    const Decision& verdict = run.verdict;
    const auto ran = [&](Size n, Fit fit) {
      return std::ranges::any_of(run.trials,
                                 [&](const Trial& t) { return t.n == n && t.fit == fit; });
    };
    if (verdict.largest) CHECK(ran(*verdict.largest, Fit::fits));
    const auto runs_at = [&](Size n) { return std::ranges::count(run.trials, n, &Trial::n); };
    if (verdict.status == Status::none) {
      CHECK(verdict.over == problem.sizes.first());
      CHECK(ran(problem.sizes.first(), Fit::over));
      CHECK(runs_at(problem.sizes.first()) > 1);
    }
    if (verdict.status == Status::failed) {
      CHECK(verdict.failed_at > verdict.largest);
      CHECK(runs_at(*verdict.failed_at) > 1);
      CHECK((ran(*verdict.failed_at, Fit::failed) ||
             join(verdict.warnings, "").contains("collapses")));
    }
    if (verdict.status != Status::found) continue;
    CHECK(ran(*verdict.over, Fit::over));
    CHECK((verdict.over == problem.sizes.after(*verdict.largest) ||
           static_cast<double>(*verdict.over - *verdict.largest) <=
               static_cast<double>(*verdict.largest) * problem.tolerance));
  }
}

TEST_CASE("any bound up to --max is found exactly, by every strategy", "[search]") {
  const auto strategy = GENERATE(Strategy::automatic, Strategy::step, Strategy::bisect);
  for (Size bound = 1; bound <= 64; ++bound) {
    const Problem problem{
        .budget = {{"time", 60}}, .sizes = Sizes::range(1, 64), .strategy = strategy};
    const Decision verdict =
        simulate(problem,
                 timed(60, [&](double n) { return 60 * n / (static_cast<double>(bound) + 0.5); }))
            .verdict;
    CHECK(verdict.largest == bound);
    CHECK(verdict.status == (bound == 64 ? Status::max : Status::found));
  }
}

TEST_CASE("searches without a bound say so", "[search]") {
  SECTION("nothing fits") {
    const Simulation run = simulate(kMinute, timed(60, [](double) { return 99; }));
    CHECK(run.verdict.status == Status::none);
    CHECK(run.trials.size() == 2);
  }
  SECTION("cost ignores the size, or stops growing") {
    const double plateau = GENERATE(0.0, 0.01, 30.0, 59.5);
    const Simulation run =
        simulate(kMinute, timed(60, [&](double n) { return std::min(n * n, plateau); }), 120);
    CHECK(run.verdict.status == Status::unfinished);
    CHECK(run.verdict.largest == kLargestSize);
    CHECK_FALSE(fit_growth(run.trials, "time"));
  }
}

TEST_CASE("sizes from 0 to nearly 2^63 are exact with no tolerance", "[search]") {
  const Size bound = GENERATE(Size{0}, Size{1} << 53, kLargestSize - 1);
  const Problem problem{.budget = {{"states", 1}}, .sizes = Sizes::range(0), .tolerance = 0};
  const Decision verdict = simulate(problem, [&](Size n) {
                             return Trial{n, n <= bound ? Fit::fits : Fit::over};
                           }).verdict;
  CHECK(verdict.largest == bound);
  CHECK(verdict.over == bound + 1);
}

TEST_CASE("growth that start-up hides is met without a wild jump", "[search]") {
  const Simulation run =
      simulate({.budget = {{"time", 8}}},
               timed(8, [](double n) { return 1.2 + 3.4 * std::pow(3, n - 14); }));
  CHECK(run.verdict.largest == 14);
  CHECK(run.highest <= 30);
}

TEST_CASE("a cliff costs about what bisection does", "[search]") {
  const Target cliff = timed(60, [](double n) { return n * (n < 700 ? 0.01 : 0.5); });
  Problem problem = kMinute;
  problem.tolerance = GENERATE(0.0, 0.01);
  const Simulation run = simulate(problem, cliff);
  CHECK(run.verdict.largest >= (problem.tolerance == 0 ? 699 : 693));
  CHECK(run.verdict.over >= 700);
  problem.strategy = Strategy::bisect;
  CHECK(run.seconds < 1.5 * simulate(problem, cliff).seconds);
}

TEST_CASE("with only pass or fail to go on, it takes as many probes as bisection", "[search]") {
  std::map<Strategy, double> probes;
  for (const Size bound : {5, 37, 700, 12'345, 3'000'000}) {
    for (const Strategy strategy : {Strategy::automatic, Strategy::bisect}) {
      const auto target = [&](Size n) {
        return Trial{n, n <= bound ? Fit::fits : Fit::over, {{"time", 1}}, "program_limit"};
      };
      probes[strategy] +=
          simulate({.budget = {{"time", 60}}, .strategy = strategy}, target).seconds;
    }
  }
  CHECK(probes[Strategy::automatic] <= 1.1 * probes[Strategy::bisect]);
}

TEST_CASE("a program's own cap is bisected, though cost grows", "[search]") {
  const Simulation run = simulate(kMinute, [](Size n) {
    return n > 125'000 ? Trial{n, Fit::over, {{"time", 8}}, "program_limit"} : kLinear(n);
  });
  const auto first_overrun =
      std::ranges::find_if(run.trials, [](const Trial& t) { return t.fit == Fit::over; });
  CHECK(run.trials.end() - first_overrun <= 10);
}

TEST_CASE("smooth laws cost little more than their proof", "[search]") {
  CHECK(simulate(kMinute, kLinear).seconds < 1.4 * 120);
  CHECK(simulate(kMinute, kDoubling).seconds < 1.4 * 110);
}

TEST_CASE("the limit that is met first decides", "[search]") {
  const Simulation run = simulate({.budget = {{"time", 60}, {"memory", 1e9}}}, [](Size n) {
    const double bytes = 1e6 + 8 * std::pow(static_cast<double>(n), 2);
    return Trial{n,
                 bytes > 1e9 ? Fit::over : Fit::fits,
                 {{"time", bytes * 1e-8}, {"memory", std::min(bytes, 1e9)}},
                 "memory"};
  });
  CHECK(run.verdict.limited_by == "memory");
  CHECK(run.verdict.largest >= 11'064);
  CHECK(run.seconds < 1.4 * 20);
}

TEST_CASE("a crash is not a limit", "[search]") {
  SECTION("invalid small sizes are gone round") {
    const Decision verdict =
        simulate(kMinute, breaking(kDoubling, [](Size n) { return n < 7; })).verdict;
    CHECK(verdict.largest == 20);
    CHECK_THAT(join(verdict.warnings, ""), Has("went round"));
  }
  SECTION("so is any one size") {
    for (Size odd = 1; odd < 20; ++odd) {
      CHECK(simulate(kMinute, breaking(kDoubling, [&](Size n) { return n == odd; }))
                .verdict.largest == 20);
    }
  }
  SECTION("an edge is found") {
    const Decision verdict =
        simulate(kMinute, breaking(kLinear, [](Size n) { return n >= 65536; })).verdict;
    CHECK(verdict.status == Status::failed);
    CHECK(verdict.largest >= 64'888);
    CHECK(verdict.failed_at >= 65'536);
  }
  SECTION("a target that never works gets eight detours") {
    const Simulation run = simulate(kMinute, breaking(kLinear, [](Size) { return true; }));
    CHECK(run.verdict.status == Status::failed);
    CHECK(run.trials.size() == 10);
  }
}

TEST_CASE("a size that wraps round is not taken as fitting", "[search]") {
  const bool is_signed = GENERATE(true, false);
  const Decision verdict =
      simulate(kMinute, timed(60,
                              [&](double n) {
                                const double wrapped = std::fmod(n, 0x1p32);
                                return 0.002 +
                                       (is_signed && wrapped >= 0x1p31 ? 0 : wrapped * 1e-9);
                              }))
          .verdict;
  CHECK(verdict.status == Status::failed);
  CHECK(verdict.largest < (Size{1} << (is_signed ? 31 : 32)));
  CHECK_THAT(join(verdict.warnings, ""), Has("collapses"));
}

TEST_CASE("a jagged cost gets a proof and a note", "[search]") {
  const Decision verdict =
      decide({.budget = {{"time", 5}}}, {{1023, Fit::fits, {{"time", 1.1}}},
                                         {1024, Fit::fits, {{"time", 4.9}}},
                                         {1025, Fit::fits, {{"time", 1.1}}},
                                         {1690, Fit::fits, {{"time", 4.95}}},
                                         {1700, Fit::over, {{"time", 5}}, "time"},
                                         {1700, Fit::over, {{"time", 5}}, "time"}});
  CHECK(verdict.status == Status::found);
  CHECK_THAT(join(verdict.warnings, ""), Has("smaller sizes may not all fit"));
}

TEST_CASE("a majority stops as soon as it is certain, and can overturn a lucky pass", "[search]") {
  Problem problem = kMinute;
  problem.runs = 5;
  std::map<Size, int> runs;
  const Simulation run = simulate(problem, [&](Size n) {
    return ++runs[n] == 1 && n == 21 ? Trial{n, Fit::fits, {{"time", 59}}} : kDoubling(n);
  });
  CHECK(run.verdict.largest == 20);
  CHECK(runs[20] == 3);
  CHECK(runs[21] == 4);
}

TEST_CASE("problems that make no sense are refused", "[search]") {
  CHECK_THROWS_AS(decide({.budget = {{"time", 0}}}, {}), std::invalid_argument);
  CHECK_THROWS_AS(decide({.runs = 2}, {}), std::invalid_argument);
  CHECK_THROWS_AS(Sizes::range(9, 15, 8), std::invalid_argument);
}

TEST_CASE("sizes round to what is allowed", "[search]") {
  const Sizes eights = Sizes::range(9, 100, 8);
  CHECK((std::vector{eights.first(), eights.last(), eights.round_down(23), eights.after(16)}) ==
        std::vector<Size>{16, 96, 16, 24});
  CHECK(Sizes::powers(10).last() == 1'000'000'000'000'000'000);
  CHECK(Sizes::list({20, 5, 10}).round_up(6) == 10);
}

}  // namespace howbig::test
