#include "belief/belief.hpp"

#include <boost/math/distributions/students_t.hpp>

#include "howbig/kernel.hpp"
#include "scale.hpp"
#include "support/simulation.hpp"

namespace howbig::test {
namespace {

using namespace planner;

const Problem kHundredSeconds{.budget = {{"time", 100}}};

double cubic(double n) { return 0.5 + 99.5 * std::pow(n / 1000, 3); }  // 100 at size 1000.

Trend trend_of(const std::vector<Trial>& trials, const std::string& resource = "time") {
  return Knowledge(kHundredSeconds, trials).trend(resource);
}

double median_size(const Belief& belief) { return std::exp(belief.quantile(0.5)); }

}  // namespace

TEST_CASE("the closed forms are Student's t", "[search]") {
  const boost::math::students_t t(4);
  for (const double z : {-30.0, -2.0, -0.1, 0.0, 0.7, 5.0}) {
    CHECK(t_below(z) == Approx(cdf(t, z)));
    CHECK(t_log_density(z) == Approx(std::log(pdf(t, z) / pdf(t, 0))).margin(1e-12));
  }
}

TEST_CASE("a trend extends the law that it has seen, through the start-up cost", "[search]") {
  const Trend polynomial = trend_of(passes_at({1, 2, 5, 100, 200, 300, 450, 600}, cubic));
  CHECK(polynomial.predict(position(1000)) == Approx(100).epsilon(0.05));
  CHECK(std::exp(polynomial.crossing(100).quantile(0.5)) == Approx(1000).epsilon(0.02));
  CHECK(polynomial.rising_count() == 5);

  const auto doubling = [](double n) { return 0.5 + std::pow(2, n - 20); };
  const Trend exponential = trend_of(passes_at({1, 2, 5, 18, 20, 22, 24}, doubling));
  CHECK(exponential.predict(position(27)) == Approx(128.5).epsilon(0.05));
  CHECK(trend_of({}).empty());
}

TEST_CASE("a trend is less sure of what is further away", "[search]") {
  const Trend trend = trend_of(passes_at({1, 2, 5, 100, 200, 300}, cubic));
  const auto width = [&](double limit, double caution) {
    const Crossing crossing = trend.crossing(limit, caution);
    return crossing.quantile(0.9) - crossing.quantile(0.1);
  };
  CHECK(width(1000, 1) > 3 * width(10, 1));
  CHECK(width(10, 0.2) < width(10, 1));
}

TEST_CASE("a crossing's quantiles invert its chances, and stop at the ends of the sizes",
          "[search]") {
  const Crossing crossing = trend_of(passes_at({1, 100, 200, 400}, cubic)).crossing(100);
  for (const double chance : {0.02, 0.5, 0.9}) {
    CHECK(crossing.chance_below(crossing.quantile(chance)) == Approx(chance).margin(1e-3));
  }
  CHECK(crossing.quantile(0) == position(0));
  CHECK(crossing.quantile(1) == position(kLargestSize));
}

TEST_CASE("a trend's 90% interval holds the bound of a noisy law, and is of use", "[search]") {
  kernel::SplitMix64 random(5);
  const auto noisy = [&](double n) { return cubic(n) * (1 + 0.05 * random.uniform()); };
  int held = 0;
  int narrow = 0;
  for (int round = 0; round < 100; ++round) {
    const Crossing crossing =
        trend_of(passes_at({1, 2, 5, 150, 250, 400, 600}, noisy)).crossing(100);
    const double low = crossing.quantile(0.05);
    const double high = crossing.quantile(0.95);
    held += low < position(1000) && position(1000) < high ? 1 : 0;
    narrow += high - low < std::log(2) ? 1 : 0;
  }
  CHECK(held >= 90);
  CHECK(narrow >= 90);
}

TEST_CASE("noise moves the bound of a duration, and of nothing else", "[search]") {
  std::vector<Trial> trials = passes_at({1, 100, 200, 400}, cubic);
  for (Trial& trial : trials) trial.used["states"] = trial.used.at("time");
  CHECK(trend_of(trials, "time").crossing(100).jitter() > 0.001);
  CHECK(trend_of(trials, "states").crossing(100).jitter() == 0);
}

TEST_CASE("a belief is a distribution around the limit that is met first", "[search]") {
  std::vector<Trial> trials = passes_at({1, 2, 5, 100, 200, 300, 450, 600}, cubic);
  for (Trial& trial : trials) trial.used["states"] = static_cast<double>(trial.n);
  const auto [states, resource, bound] =
      GENERATE(table<double, std::string, double>({{5000, "time", 1000}, {800, "states", 800}}));
  const Problem problem{.budget = {{"time", 100}, {"states", states}}};
  const Belief belief({problem, trials}, {});
  CHECK(belief.limited_by() == resource);
  CHECK(median_size(belief) == Approx(bound).epsilon(0.02));
  CHECK(std::ranges::is_sorted(belief.places(), {}, &Belief::Place::x));
  double total = 0;
  for (const Belief::Place& place : belief.places()) total += place.chance;
  CHECK(total == Approx(1));
}

TEST_CASE("an overrun that the trend cannot explain leaves a nearly flat belief", "[search]") {
  std::vector<Trial> trials = passes_at({1, 2, 5, 100, 200, 300, 450}, cubic);
  trials.push_back({550, Fit::over, {{"time", 100}}, "time"});
  const Knowledge known(kHundredSeconds, trials);
  const Belief belief(known, 550);
  CHECK(belief.jitter() == 0);
  CHECK(belief.places().front().x > position(450));
  CHECK(belief.places().back().x < position(550));
  CHECK(belief.quantile(0.1) < position(470));
  CHECK(belief.quantile(0.9) > position(530));
  CHECK_FALSE(foresees_overrun(known, "time"));

  const Tuning no_cliff = without(Rule::cliff);
  CHECK(median_size(Belief({kHundredSeconds, trials, no_cliff}, 550)) > median_size(belief) + 5);
}

TEST_CASE("an overrun where the trend meets the limit is foreseen, and blurred by noise",
          "[search]") {
  std::vector<Trial> trials = passes_at({1, 2, 5, 100, 200, 450, 800, 990}, cubic);
  trials.push_back({1001, Fit::over, {{"time", 100}}, "time"});
  const Knowledge known(kHundredSeconds, trials);
  const Belief belief(known, 1001);
  CHECK(foresees_overrun(known, "time"));
  CHECK(belief.chance_to_fit(position(1000), position(1000)) == Approx(0.5));
  CHECK(belief.chance_to_fit(position(900), position(1000)) == 1);
  CHECK(belief.chance_to_fit(position(1100), position(1000)) == 0);
}

}  // namespace howbig::test
