// What makes a search cheaper than a plain climb: guesses, hints, leaps and rehearsals.
#include <cmath>

#include "howbig/kernel.hpp"
#include "support/simulation.hpp"

namespace howbig::test {
namespace {

const Problem kOneMinute{.budget = {{"time", 60}}};

double straight(double n) { return 0.01 + n * 6e-5; }  // The bound is 999,833.

// No law foresees how it steepens, late, towards its bound of about 9,200.
double knee(double n) { return 0.01 + n * 1e-3 * (1 + std::pow(n / 6000, 4)); }

Problem hinted_by(const Target& earlier, bool same_program = false) {
  Problem problem = kOneMinute;
  problem.hints = simulate(kOneMinute, earlier).trials;
  problem.same_program = same_program;
  return problem;
}

Target taking_memory(const std::function<double(double)>& bytes,
                     const std::function<double(double)>& seconds) {
  return [=](Size n) {
    const auto size = static_cast<double>(n);
    const double used = std::min(bytes(size), 1e10);
    return Trial{n,
                 bytes(size) > 1e10 ? Fit::over : Fit::fits,
                 {{"memory", used}, {"time", seconds(used)}},
                 "memory"};
  };
}

const Problem kTenGigabytes{.budget = {{"memory", 1e10}}};

}  // namespace

TEST_CASE("a guess that is near costs nothing, and a wild one little", "[search]") {
  const auto [factor, allowance] =
      GENERATE(table<double, double>({{0.9, 1.05}, {1.1, 1.05}, {0.01, 1.05}, {100, 1.4}}));
  double with = 0;
  double without = 0;
  for (int curve = 0; curve < 20; ++curve) {
    const Target target = timed(60, [=](double n) { return knee(n / (1 + curve)); });
    const Simulation unaided = simulate(kOneMinute, target);
    Problem problem = kOneMinute;
    problem.start = std::llround(factor * static_cast<double>(unaided.verdict.largest.value()));
    with += simulate(problem, target).seconds;
    without += unaided.seconds;
  }
  CAPTURE(factor, without);
  CHECK(with < allowance * without);
}

TEST_CASE("a strategy that follows no curve starts at the guess, or at the hints' bound",
          "[search]") {
  Problem problem = hinted_by(timed(60, straight));
  problem.strategy = GENERATE(Strategy::step, Strategy::bisect);
  CHECK(decide(problem, {}).next == decide(kOneMinute, problem.hints).largest);
  problem.start = 777;
  CHECK(decide(problem, {}).next == 777);
}

TEST_CASE("a guess or a hint leads past any number of invalid sizes", "[search]") {
  const Target picky = [](Size n) {
    return n < 100'000 ? Trial{n, Fit::failed} : timed(60, straight)(n);
  };
  Problem problem = kOneMinute;
  if (GENERATE(true, false)) {
    problem.start = 500'000;
  } else {
    problem.hints = passes_at({200'000, 400'000}, straight);
  }
  const Decision verdict = simulate(problem, picky).verdict;
  CHECK(verdict.status == Status::found);
  CHECK(verdict.largest >= 989'000);
}

TEST_CASE("the same program is compared once, and its proof rerun", "[search]") {
  const Problem problem = hinted_by(timed(60, knee), true);
  const Simulation run = simulate(problem, timed(60, knee));
  CHECK(run.trials.size() == 3);
  CHECK(run.seconds < 123);
  CHECK(run.verdict.largest == decide(kOneMinute, problem.hints).largest);
}

TEST_CASE("the proof of a program's own cap is rerun, though no curve leads to it", "[search]") {
  const Target capped = [](Size n) {
    return Trial{n, n <= 12'345 ? Fit::fits : Fit::over, {{"time", 1}}, "program_limit"};
  };
  CHECK(simulate(hinted_by(capped, true), capped).trials.size() == 2);
}

TEST_CASE("hints lend their shape to a slower or faster build", "[search]") {
  const bool same_command = GENERATE(false, true);
  const Problem problem = hinted_by(timed(60, knee), same_command);
  double with = 0;
  double without = 0;
  for (int build = 0; build < 30; ++build) {
    const double factor = 0.8 + 0.025 * build;
    const Target rebuilt = timed(60, [=](double n) { return factor * knee(n); });
    with += simulate(problem, rebuilt).seconds;
    without += simulate(kOneMinute, rebuilt).seconds;
  }
  CHECK(with < 0.9 * without);
}

TEST_CASE("hints prove nothing, and a stranger's lead to no wild size", "[search]") {
  const Target steep = timed(60, [](double n) { return 0.01 + std::pow(2, n - 20) * 50; });
  const Simulation run = simulate(hinted_by(timed(60, straight)), steep);
  CHECK(run.verdict.largest == 20);
  CHECK(run.highest <= 80);
  CHECK(simulate(hinted_by(timed(60, straight), true), steep).verdict.largest == 20);
}

TEST_CASE("one stall in a search with hints does not change the answer", "[search]") {
  const bool same_command = GENERATE(false, true);
  const Problem problem = hinted_by(timed(60, [](double n) { return 2 * knee(n); }), same_command);
  const Simulation plain = simulate(problem, timed(60, knee));
  for (std::size_t place = 0; place < plain.trials.size(); ++place) {
    std::size_t runs = 0;
    const Decision verdict =
        simulate(problem, [&](Size n) {
          return runs++ == place ? Trial{n, Fit::over, {{"time", 60}}, "time"} : timed(60, knee)(n);
        }).verdict;
    // Near the limit, no trend can tell a stall from the bound.
    CHECK(knee(static_cast<double>(verdict.over.value())) > 0.85 * 60);
  }
}

TEST_CASE("beside a slow start, a batch size takes few probes", "[search]") {
  const double degree = GENERATE(1.0, 2.0);
  const double bound = GENERATE(30.5, 700.5, 15'000.5);
  const auto bytes = [=](double n) { return 1e9 + 9e9 * std::pow(n / bound, degree); };
  const Simulation run = simulate(kTenGigabytes, taking_memory(bytes, [](double) { return 12; }));
  CHECK(static_cast<double>(run.verdict.largest.value()) == Approx(bound).epsilon(0.02));
  CHECK(run.trials.size() <= 8);
  CHECK(static_cast<double>(run.highest) < 4 * bound);
}

TEST_CASE("the step of a table that doubles is found in miniature", "[search]") {
  kernel::SplitMix64 random(3);
  double spent = 0;
  constexpr int kTables = 10;
  for (int table = 0; table < kTables; ++table) {
    const double first = 5 * std::pow(2, random.uniform());
    const double slot = 30 * std::pow(2, random.uniform());
    const auto bytes = [=](double n) {
      return 1e7 + 10 * n + slot * first * std::exp2(std::ceil(std::log2(n / first)));
    };
    const Simulation run =
        simulate(kTenGigabytes, taking_memory(bytes, [](double used) { return used / 1e10; }));
    CHECK(bytes(static_cast<double>(run.verdict.largest.value())) <= 1e10);
    CHECK(bytes(static_cast<double>(run.verdict.over.value())) > 1e10);
    spent += run.seconds;
  }
  // Bisecting a step takes about eight runs at full price.
  CHECK(spent < 4 * kTables);
}

TEST_CASE("a forecast with time to spare goes on to the step of a table that doubles", "[search]") {
  const double first = GENERATE(5.0, 6.5, 7.25, 8.0);
  const double seconds_left = GENERATE(60.0, 1e6, HUGE_VAL);
  const Target table = taking_memory(
      [=](double n) {
        return 1e7 + 10 * n + 40 * first * std::exp2(std::ceil(std::log2(n / first)));
      },
      [](double used) { return used / 1e10; });
  std::vector<Trial> trials;
  Decision decision;
  while ((decision = scout(kTenGigabytes, trials, seconds_left)).next) {
    REQUIRE(trials.size() < 100);
    trials.push_back(table(*decision.next));
  }
  CHECK(decision.status == Status::found);
}

}  // namespace howbig::test
