#include <cmath>
#include <random>
#include <utility>

#include "base/text.hpp"
#include "support/simulation.hpp"

namespace howbig::test {
namespace {

// Each resource as a share of its limit of 100, and a little start-up.
struct Subject {
  std::string limited;
  std::function<double(double)> share;
  Size bound;

  Trial operator()(Size n) const {
    const double used = 1 + 99 * share(static_cast<double>(n));
    Trial trial{n, used <= 100 ? Fit::fits : Fit::over, {{"time", 0.002}, {"cpu", 0.002}}};
    trial.completed = limited == "seconds" || limited == "work";
    trial.used[limited] = trial.completed ? used : std::min(used, 100.0);
    if (trial.fit == Fit::over) trial.limited_by = limited;
    return trial;
  }
};

enum class Accident { overrun, delay, crash };

// A delay is a pause that went unseen, or a stall that the run outlived.
Trial spoilt(Trial trial, Accident accident, const std::string& limited) {
  if (accident == Accident::crash) return {trial.n, Fit::failed, {{"time", 0.001}}};
  trial.used["time"] += limited == "time" ? 0 : 0.2;
  if (accident == Accident::overrun || is_duration(limited)) {
    trial.used[limited] += accident == Accident::overrun ? 200 : 40;
  }
  if (trial.used[limited] <= 100) return trial;
  if (!trial.completed) trial.used[limited] = 100;
  return {trial.n, Fit::over, trial.used, limited, trial.completed};
}

}  // namespace

TEST_CASE("one accident, at any place in any search, does not change the answer", "[search]") {
  const std::string limited = GENERATE("time", "cpu", "memory", "gpu_memory", "seconds", "work");
  const Subject subject =
      GENERATE_COPY(Subject{limited, [](double n) { return n / 500.5; }, 500},
                    Subject{limited, [](double n) { return std::pow(n / 40.5, 3); }, 40},
                    Subject{limited, [](double n) { return std::pow(2, n - 20.5); }, 20},
                    Subject{limited, [](double n) { return n < 300 ? 0.3 : 5.0; }, 299},
                    Subject{limited, [](double n) { return n / 1.5; }, 1});
  const auto accident = GENERATE(Accident::overrun, Accident::delay, Accident::crash);
  const Problem problem{.budget = {{limited, 100}}, .runs = GENERATE(1, 3)};
  const std::size_t length = simulate(problem, subject).trials.size();
  for (std::size_t place = 0; place < length; ++place) {
    CAPTURE(limited, subject.bound, accident, problem.runs, place);
    std::size_t runs = 0;
    const Decision verdict =
        simulate(problem, [&](Size n) {
          return runs++ == place ? spoilt(subject(n), accident, limited) : subject(n);
        }).verdict;
    REQUIRE(verdict.status == Status::found);
    REQUIRE(verdict.largest <= subject.bound);
    // Within the noise of a timing, no trend can tell a stall from the bound.
    const double used = subject(*verdict.over).used.at(limited);
    REQUIRE((verdict.over > subject.bound || (is_duration(limited) && used > 96)));
  }
}

TEST_CASE("the run that raised a doubt does not help to settle it", "[search]") {
  std::mt19937 random(3);
  const Subject subject{"time", [](double n) { return n / 500.5; }, 500};
  int wrong = 0;
  for (int round = 0; round < 300; ++round) {
    const Decision verdict =
        simulate({.budget = {{"time", 100}}, .runs = 3}, [&](Size n) {
          return random() % 10 == 0 ? spoilt(subject(n), Accident::overrun, "time") : subject(n);
        }).verdict;
    wrong += verdict.largest < 480 ? 1 : 0;
  }
  CHECK(wrong <= 12);  // Three accidents in a row at one size fool about 2% of searches.
}

TEST_CASE("a long run that kept a CPU busy was no stall, and one that did not may have been",
          "[search]") {
  const Problem hour{.budget = {{"time", 3600}}};
  const auto overrun = [](Size n, double cpu) {
    return Trial{n, Fit::over, {{"time", 3600}, {"cpu", cpu}}, "time"};
  };
  CHECK(decide(hour, {overrun(1, 3590)}).status == Status::none);
  CHECK(decide(hour, {overrun(1, 10)}).next == 1);

  std::vector<Trial> trials;
  for (const Size n : {1, 10, 50, 99}) {
    const double seconds = 36.0 * static_cast<double>(n);
    trials.push_back({n, Fit::fits, {{"time", seconds}, {"cpu", seconds}}});
  }
  trials.push_back(overrun(100, 3400));
  CHECK(decide(hour, trials).status == Status::found);
  trials.back() = overrun(100, 2000);
  CHECK(decide(hour, trials).next == 100);
}

TEST_CASE("a stall after a long step is not believed, however steep the trend", "[search]") {
  const Problem problem{.budget = {{"time", 60}}, .sizes = Sizes::range(0)};
  CHECK(decide(problem, {{0, Fit::fits, {{"time", 3}}},
                         {1, Fit::fits, {{"time", 7}}},
                         {2, Fit::over, {{"time", 60}}, "time"}})
            .next == 2);
}

TEST_CASE("two stalls are no collapse", "[search]") {
  const std::string limited = GENERATE("memory", "time");
  const std::size_t first = GENERATE(1U, 2U, 3U);
  std::size_t runs = 0;
  const Decision verdict =
      simulate({.budget = {{limited, limited == "time" ? 1 : 1e8}}}, [&](Size n) {
        const auto size = static_cast<double>(n);
        const bool stalls = runs == first || runs == first + 1;
        ++runs;
        const double seconds = 0.002 + size * 1e-5 + (stalls ? 0.2 : 0);
        const Amounts used{{"time", seconds}, {"memory", 2e6 + size * 980}};
        return Trial{n, n <= 99'800 ? Fit::fits : Fit::over, used, limited};
      }).verdict;
  CHECK(verdict.status == Status::found);
  CHECK(verdict.largest > 98'000);
}

TEST_CASE("a size that wraps round is seen in whatever is limited, or in the work done",
          "[search]") {
  const auto [limited, growing] = GENERATE(table<std::string, std::string>(
      {{"memory", "memory"}, {"work", "work"}, {"cpu", "cpu"}, {"memory", "cpu"}}));
  const Amounts units{{"memory", 1e7}, {"work", 1}, {"cpu", 0.1}};
  const Problem problem{.budget = {{limited, 100 * units.at(limited)}},
                        .sizes = Sizes::range(1, 100'000'000'000)};
  const Simulation run = simulate(problem, [&](Size n) {
    Trial trial{n, Fit::fits, units};
    trial.used[growing] *= 1 + static_cast<std::uint32_t>(n) / 2e9;
    trial.used["time"] = 0.002;
    return trial;
  });
  CHECK(run.verdict.status == Status::failed);
  CHECK(run.verdict.largest < Size{1} << 32);
}

TEST_CASE("a cost that never grew up to --max is remarked on", "[search]") {
  Problem problem{.budget = {{"time", 60}}, .sizes = Sizes::range(1, 1000)};
  const auto warnings = [&](const std::function<double(double)>& seconds) {
    return join(simulate(problem, timed(60, seconds)).verdict.warnings, "");
  };
  CHECK_THAT(warnings([](double) { return 0.5; }), Has("never grew"));
  CHECK(warnings([](double n) { return 0.5 + n / 1000; }).empty());
  problem.hints = simulate(problem, timed(60, [](double) { return 0.5; })).trials;
  CHECK_THAT(warnings([](double) { return 0.5; }), Has("never grew"));
}

TEST_CASE("an accident is not believed where the allowed sizes are far apart", "[search]") {
  const Subject subject{"work", [](double n) { return n / 500.5; }, 500};
  const auto [sizes, spoilt_size, answer] =
      GENERATE(table<Sizes, Size, Size>({{Sizes::range(1, {}, 100), 300, 500},
                                         {Sizes::list({5, 10, 15, 100, 400, 800}), 100, 400},
                                         {Sizes::powers(10), 100, 100}}));
  bool happened = false;
  const Simulation run =
      simulate({.budget = {{"work", 100}}, .sizes = sizes}, [&, at = spoilt_size](Size n) {
        return n == at && !std::exchange(happened, true)
                   ? spoilt(subject(n), Accident::overrun, "work")
                   : subject(n);
      });
  CHECK(happened);
  CHECK(run.verdict.largest == answer);
}

TEST_CASE("a run that skipped its work once is no pass", "[search]") {
  const Subject subject{"work", [](double n) { return n / 500.5; }, 500};
  const Problem problem{.budget = {{"work", 100}}, .start = GENERATE(std::optional<Size>(), 2000)};
  bool happened = false;
  const Simulation run = simulate(problem, [&](Size n) {
    return n > 500 && !std::exchange(happened, true) ? Trial{n, Fit::fits, {{"work", 0}}}
                                                     : subject(n);
  });
  CHECK(run.verdict.status == Status::found);
  CHECK(run.verdict.largest <= 500);
}

TEST_CASE("a guess, or sizes far apart, cannot hide a wrap", "[search]") {
  const auto wrapping = [](double limit) {
    return [=](Size n) {
      const double work = static_cast<std::uint32_t>(n);
      return Trial{n, work > limit ? Fit::over : Fit::fits, {{"work", work}}, "work", true};
    };
  };
  for (const auto& [limit, start] : {std::pair{1e9, 5e9}, {3e9, 1e10}}) {
    const Decision verdict =
        simulate({.budget = {{"work", limit}}, .start = static_cast<Size>(start)}, wrapping(limit))
            .verdict;
    CHECK(static_cast<double>(verdict.largest.value()) == Approx(limit).epsilon(0.01));
  }
  constexpr Size kMost = 100'000'000'000;
  for (Problem problem :
       {Problem{.sizes = Sizes::range(1, kMost), .start = kMost},
        Problem{.sizes = Sizes::powers(10, 1, kMost)},
        Problem{.sizes = Sizes::list({1'000'000, 1'000'000'000, kMost / 10, kMost / 5})}}) {
    problem.budget = {{"work", 1e10}};
    CHECK(simulate(problem, wrapping(1e10)).verdict.status == Status::failed);
    problem.budget = {{"work", 1e12}};
    const auto sound = [](Size n) {
      return Trial{n, Fit::fits, {{"work", std::sqrt(static_cast<double>(n))}}};
    };
    CHECK(simulate(problem, sound).verdict.status == Status::max);
  }
}

TEST_CASE("a lone overrun that visibly waited is run again at once", "[search]") {
  const Problem problem{.budget = {{"time", 10}}};
  std::vector<Trial> trials;
  for (const Size n : {1, 4, 16, 64}) {
    const double seconds = 0.01 * static_cast<double>(n);
    trials.push_back({n, Fit::fits, {{"time", seconds}, {"cpu", seconds}}});
  }
  const double cpu = GENERATE(1.0, 10.0);
  trials.push_back({250, Fit::over, {{"time", 10}, {"cpu", cpu}}, "time"});
  CHECK((decide(problem, trials).next == 250) == (cpu < 10));
  trials.push_back(trials.back());
  CHECK(decide(problem, trials).next < 250);
}

}  // namespace howbig::test
