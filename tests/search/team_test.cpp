// Searches with several workers, in virtual time.
#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "support/simulation.hpp"

namespace howbig::test {
namespace {

struct Teamwork : Simulation {
  double waited = 0;
};

// On a shared machine, a run that starts beside others takes `slowdown` times as long.
Teamwork work_together(const Problem& problem, const std::function<double(double)>& seconds,
                       int workers, double slowdown = 1) {
  struct Flight {
    double began;
    Trial trial;
    double ends() const { return began + trial.used.at("time"); }
  };
  Teamwork work;
  std::vector<Flight> flights;
  for (;;) {
    Team team{workers, {}, slowdown > 1};
    for (const Flight& flight : flights) {
      team.running.push_back({flight.trial.n, work.waited - flight.began});
    }
    work.verdict = decide(problem, work.trials, team);
    const std::vector<Errand>& run = work.verdict.run;
    if (run.empty()) return work;
    if (work.trials.size() > 400 || std::ssize(run) > (work.verdict.alone ? 1 : workers)) {
      FAIL("no plan for " << workers << " workers, after " << work.trials.size() << " runs");
    }
    std::vector<Flight> kept;
    for (const Errand& errand : run) {
      if (!problem.sizes.contains(errand.n)) FAIL("size " << errand.n << " is not allowed");
      work.highest = std::max(work.highest, errand.n);
      const auto same =
          std::ranges::find(flights, errand.n, [](auto& flight) { return flight.trial.n; });
      if (same != flights.end()) {
        kept.push_back(*same);
        flights.erase(same);
        continue;
      }
      const double factor = run.size() > 1 ? slowdown : 1;
      Trial trial =
          timed(problem.budget.at("time"), [&](double n) { return factor * seconds(n); })(errand.n);
      trial.crowded = factor > 1 && trial.fit != Fit::fits;
      kept.push_back({work.waited, trial});
    }
    flights = kept;
    const auto first = std::ranges::min_element(flights, {}, &Flight::ends);
    work.waited = first->ends();
    work.trials.push_back(first->trial);
    flights.erase(first);
  }
}

const Problem kTeamBudget{.budget = {{"time", 60}}};
double quadratic(double n) { return 0.01 + 60 * std::pow(n / 5000, 2); }

}  // namespace

TEST_CASE("any team proves the bound of any curve, and never runs a wild size", "[search]") {
  std::mt19937 random(13);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int round = 0; round < 60; ++round) {
    const double bound = std::exp(between(2, 14));
    const double degree = between(0.5, 4);
    const double at_bound = round % 3 == 0 ? between(1, 59) : 59.9;  // Some end in a cliff.
    const auto seconds = [&](double n) {
      return n > bound ? 1e9 : 0.01 + at_bound * std::pow(n / bound, degree);
    };
    Problem problem = kTeamBudget;
    problem.tolerance = std::array{0.01, 0.0, 0.1, 0.01}.at(random() % 4);
    problem.runs = round % 5 == 0 ? 3 : 1;
    problem.strategy = round % 7 == 0 ? Strategy::bisect : Strategy::automatic;
    if (round % 4 == 0) problem.sizes = Sizes::range(1, {}, 3);
    const int workers = std::array{2, 3, 8}.at(random() % 3);
    CAPTURE(round, bound, degree, workers, problem.tolerance);
    const Teamwork work = work_together(problem, seconds, workers, round % 2 == 0 ? 1 : 1.2);
    REQUIRE(work.verdict.status == Status::found);
    CHECK(static_cast<double>(*work.verdict.largest) <= bound);
    CHECK(static_cast<double>(*work.verdict.over) > bound);
    CHECK(static_cast<double>(work.highest) <= 4 * bound);
  }
}

TEST_CASE("a team runs both ends of the proof at once", "[search]") {
  CHECK(simulate(kTeamBudget, timed(60, quadratic)).seconds > 2 * 60);
  CHECK(work_together(kTeamBudget, quadratic, 4).waited < 1.5 * 60);
}

TEST_CASE("the runs of a majority go side by side", "[search]") {
  Problem problem = kTeamBudget;
  problem.runs = 7;
  CHECK(work_together(problem, quadratic, 8).waited < 2.5 * 60);
}

TEST_CASE("what a result has made pointless is cancelled, and what is nearly done is not",
          "[search]") {
  std::vector<Trial> trials = passes_at({1, 10, 100, 400, 1500, 3000}, quadratic);
  trials.push_back(timed(60, quadratic)(5200));
  const Decision decision =
      decide(kTeamBudget, trials, Team{4, {{2000, 5}, {4980, 55}, {5029, 55}, {6000, 55}}});
  std::set<Size> sizes;
  for (const Errand& errand : decision.run) sizes.insert(errand.n);
  CHECK(sizes.contains(4980));
  CHECK(sizes.contains(5029));
  CHECK(*sizes.begin() > 3000);
  CHECK(*sizes.rbegin() < 5200);
}

TEST_CASE("a run that is long overdue lowers the aim", "[search]") {
  const std::vector<Trial> trials = passes_at({1, 10, 100, 400, 1500}, quadratic);
  const auto aim = [&](double seconds) {
    return std::ranges::max(decide(kTeamBudget, trials, Team{4, {{3000, seconds}}}).run, {},
                            &Errand::n)
        .n;
  };
  CHECK(aim(55) < aim(1) * 9 / 10);
}

TEST_CASE("a team does not creep along a curve that flattens below the limit", "[search]") {
  const auto flattening = [](double n) { return 62 * n / (n + 1000); };
  CHECK(work_together(kTeamBudget, flattening, 4).waited <
        0.85 * simulate(kTeamBudget, timed(60, flattening)).seconds);
}

TEST_CASE("workers stay idle where they could not help", "[search]") {
  const auto doubling = [](double n) { return std::pow(2, n - 14.5); };
  const auto trials = passes_at({1, 4, 8, 10, 12, 14, 16, 18}, doubling);
  CHECK(decide(kTeamBudget, trials, Team{16}).run.size() < 6);
}

TEST_CASE("an overrun beside others is no proof", "[search]") {
  std::vector<Trial> trials = passes_at({1, 100, 1500, 3000, 4980}, quadratic);
  trials.push_back(timed(60, quadratic)(5020));
  CHECK(decide(kTeamBudget, trials).status == Status::found);
  trials.back().crowded = true;
  const Decision decision = decide(kTeamBudget, trials, Team{4, {}, true});
  CHECK(decision.next == 5020);
  CHECK(decision.alone);
}

TEST_CASE("nor is a pass that others may have caused", "[search]") {
  std::vector<Trial> trials = passes_at({1, 100, 1500, 3000, 4980}, quadratic);
  trials.back().crowded = true;
  trials.push_back(timed(60, quadratic)(5020));
  const Decision decision = decide(kTeamBudget, trials, Team{4});
  CHECK(decision.next == 4980);
  CHECK(decision.alone);
  trials.push_back({4980, Fit::over, {{"time", 60}}, "time"});
  CHECK(decide(kTeamBudget, trials).largest == 3000);
}

}  // namespace howbig::test
