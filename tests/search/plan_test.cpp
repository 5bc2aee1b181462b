#include <random>

#include "howbig/kernel.hpp"
#include "plan/decide.hpp"
#include "plan/lookahead.hpp"
#include "support/simulation.hpp"

namespace howbig::test {
namespace {

using namespace planner;

const Problem kThousandSeconds{.budget = {{"time", 1000}}};

double linear(double n) { return 0.01 + n / 1000; }  // The bound is 999,990.

Size looking_ahead(const std::vector<Trial>& trials, const Tuning& tuning = kTuning) {
  const Knowledge known(kThousandSeconds, trials, tuning);
  Belief belief(known, tuning.lookahead.trust);
  return cheapest_next(known, belief);
}

}  // namespace

TEST_CASE("the lookahead goes for the proof once it is sure", "[search]") {
  std::vector<Trial> trials =
      passes_at({1, 100, 1000, 10'000, 100'000, 300'000, 700'000, 900'000}, linear);
  const Size n = looking_ahead(trials);
  CHECK(n > 980'000);
  CHECK(n < 1'010'000);
  trials.push_back(passes_at({998'000}, linear).front());
  CHECK(looking_ahead(trials) == 1'007'980);
}

TEST_CASE("the lookahead never jumps further than it promises", "[search]") {
  const std::vector<Trial> trials = passes_at({1, 10, 100, 300, 1000, 3000}, linear);
  CHECK(looking_ahead(trials) <= 12'000);
  CHECK(looking_ahead(trials, without(Rule::longest_jump)) > 12'000);
}

TEST_CASE("far from the budget, a step costs next to nothing, and near it none is timid",
          "[search]") {
  const auto doubling = [](double n) { return std::pow(2, n - 20); };
  const Size n = looking_ahead(passes_at({10, 13, 15, 17}, doubling));
  CHECK(doubling(static_cast<double>(n)) < 100);
  CHECK(looking_ahead(passes_at({10, 15, 20, 24, 27}, doubling)) >= 29);
}

TEST_CASE("a lone pass that nearly fills the budget is not taken for start-up", "[search]") {
  CHECK(looking_ahead(passes_at({990'000}, linear)) < 1'300'000);
}

TEST_CASE("the lookahead stays inside any bracket", "[search]") {
  kernel::SplitMix64 random(2);
  for (int round = 0; round < 100; ++round) {
    std::vector<Trial> trials;
    Size n = 0;
    double seconds = 0.01;
    for (int count = round % 7; count >= 0; --count) {
      n += 1 + static_cast<Size>(random.next() % static_cast<std::uint64_t>(4 * n + 1));
      seconds *= std::exp(0.7 + 0.9 * random.uniform());
      trials.push_back({n, Fit::fits, {{"time", seconds}}});
    }
    const Size ceiling = n + 2 + n / 50 + static_cast<Size>(random.next() % 1000);
    trials.push_back({ceiling, Fit::over, {{"time", 1000}}, "time"});
    CAPTURE(round);
    CHECK(looking_ahead(trials) > n);
    CHECK(looking_ahead(trials) < ceiling);
  }
}

TEST_CASE("a duplicated row does not move the next size", "[search]") {
  // Costs that stay just within the limit and then leap, so that the fallbacks come into play.
  Problem problem = kThousandSeconds;
  problem.tolerance = 0;
  problem.start = GENERATE(std::optional<Size>(), std::optional<Size>(1'000'000));
  const double ledge = GENERATE(100.0, 990.0);
  const Target target =
      timed(1000, [&](double n) { return n > 54'321 ? 2000 : std::min(n / 10, ledge); });
  std::vector<Trial> trials;
  for (const Trial& trial : simulate(problem, target).trials) {
    const Decision plain = decide(problem, trials);
    if (std::ranges::contains(trials, trial.n, &Trial::n)) break;  // Here a repeat is wanted.
    for (std::size_t row = 0; row < trials.size(); row += 1 + trials.size() / 4) {
      std::vector<Trial> doubled = trials;
      doubled.push_back(trials.rbegin()[static_cast<int>(row)]);
      CAPTURE(ledge, trials.size(), row);
      REQUIRE(decide(problem, doubled).next == plain.next);
    }
    trials.push_back(trial);
  }
}

TEST_CASE("only a reason that is worth showing is not routine", "[search]") {
  CHECK(decide(kThousandSeconds, {}).routine);
  CHECK(decide(kThousandSeconds, passes_at({1, 100}, linear)).routine);
  CHECK_FALSE(decide(kThousandSeconds, {{1, Fit::failed}}).routine);

  Problem guessed = kThousandSeconds;
  guessed.start = 100'000;
  guessed.strategy = Strategy::bisect;
  CHECK_FALSE(decide(guessed, {}).routine);

  const Decision scouting = scout(kThousandSeconds, passes_at({1, 100, 1000, 10'000}, linear), 20);
  CHECK(scouting.reason == "scouting");
  CHECK(scouting.routine);
}

TEST_CASE("the table lists each rule once, in order, and a switch reaches only its own",
          "[search]") {
  for (std::size_t i = 0; i < kRules.size(); ++i) {
    CHECK(static_cast<std::size_t>(kRules.at(i).rule) == i);
    const Tuning tuning = without(kRules.at(i).rule);
    CHECK(tuning.switched_off.count() == 1);
    CHECK_FALSE(tuning.uses(kRules.at(i).rule));
  }
  const std::vector<Trial> stalled{{1, Fit::over, {{"time", 1000}}, "time"}};
  CHECK(decide(kThousandSeconds, stalled).next == 1);
  CHECK(decide(kThousandSeconds, stalled, without(Rule::repeat_accident)).status == Status::none);
}

TEST_CASE("a leap stays short until growth shows", "[search]") {
  const double base = 2e9;
  const std::vector<Trial> trials{{1, Fit::fits, {{"time", 3}, {"memory", base + 32}}},
                                  {8, Fit::fits, {{"time", 3}, {"memory", base + 4096}}}};
  CHECK(decide({.budget = {{"time", 600}, {"memory", 40e9}}}, trials).next <= 4 * 31);
}

TEST_CASE("an exact proof does not bisect through noise", "[search]") {
  std::mt19937 random(1);
  std::lognormal_distribution<double> noise(0, 0.03);
  const Target target = timed(60, [&](double n) { return (0.002 + n * 1e-7) * noise(random); });
  double seconds = 0;
  for (int search = 0; search < 8; ++search) {
    seconds += simulate({.budget = {{"time", 60}}, .tolerance = 0}, target).seconds;
  }
  CHECK(seconds / 8 < 15 * 60);
}

}  // namespace howbig::test
