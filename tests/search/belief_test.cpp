#include "belief/belief.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <numbers>

#include "belief/foresight.hpp"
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
  const boost::math::students_t t(2);
  for (const double z : {-30.0, -2.0, -0.1, 0.0, 0.7, 5.0}) {
    CHECK(t_below(z) == Approx(cdf(t, z)));
    CHECK(t_log_density(z) == Approx(std::log(pdf(t, z) / pdf(t, 0))).margin(1e-12));
    CHECK(t_quantile(cdf(t, z)) == Approx(z).margin(1e-9));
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
  const auto width = [&](double limit) {
    const Crossing crossing = trend.crossing(limit);
    return crossing.quantile(0.9) - crossing.quantile(0.1);
  };
  CHECK(width(1000) > 3 * width(10));
}

TEST_CASE("an axis is inverted by its positions, and its steepness is its slope", "[search]") {
  const Profile profile{{0.1, 0.5, 0.6, 2}, {-3, -1, 1, 1.5}, 1, {}, 0};
  const double bend = GENERATE(0.0, 0.4, 1.0);
  const Axis axis{bend, 3, GENERATE(false, true) ? &profile : nullptr};
  for (const double x : {0.5, 2.45, 3.2, 5.0}) {
    CHECK(axis.position(axis.along(x)) == Approx(x));
    CHECK(axis.steepness(x) == Approx((axis.along(x + 1e-6) - axis.along(x)) / 1e-6).epsilon(1e-3));
  }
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
    narrow += high - low < std::numbers::ln2 ? 1 : 0;
  }
  CHECK(held >= 90);
  CHECK(narrow >= 90);
}

TEST_CASE("noise moves the bound of a duration, and of nothing else", "[search]") {
  std::vector<Trial> trials = passes_at({1, 100, 200, 400}, cubic);
  for (Trial& trial : trials) trial.used["states"] = trial.used.at("time");
  const std::string resource = GENERATE("time", "states");
  const Problem problem{.budget = {{resource, 100}}};
  const Knowledge known(problem, trials);
  Belief belief(known);
  const auto futures = belief.futures();
  const auto noisy =
      std::ranges::count_if(futures, [](const Future& one) { return one.jitter > 0; });
  CHECK((resource == "time" ? noisy > std::ssize(futures) / 2 : noisy == 0));
}

TEST_CASE("a belief is a distribution around the limit that is met first", "[search]") {
  std::vector<Trial> trials = passes_at({1, 2, 5, 100, 200, 300, 450, 600}, cubic);
  for (Trial& trial : trials) trial.used["states"] = static_cast<double>(trial.n);
  const auto [states, resource, bound] =
      GENERATE(table<double, std::string, double>({{5000, "time", 1000}, {800, "states", 800}}));
  const Problem problem{.budget = {{"time", 100}, {"states", states}}};
  const Knowledge known(problem, trials);
  const Belief belief(known);
  CHECK(belief.limited_by() == resource);
  CHECK(median_size(belief) == Approx(bound).epsilon(0.03));
}

TEST_CASE("every drawn curve rises from the last pass to the limit, and dearer runs cost more",
          "[search]") {
  const std::vector<Trial> trials = passes_at({1, 2, 5, 100, 200, 300, 450}, cubic);
  const Knowledge known(kHundredSeconds, trials);
  Belief belief(known);
  for (const Future& future : belief.futures()) {
    if (future.bound < position(500)) continue;
    Future::Run last = future.run(position(450), 0);
    REQUIRE(last.used == Approx(cubic(450)).epsilon(0.5));
    for (const double share : {0.3, 0.6, 0.9, 0.999}) {
      const Future::Run run = future.run(std::lerp(position(450), future.bound, share), 0);
      REQUIRE((run.fits && run.used >= last.used && run.price >= last.price && run.price <= 1));
      last = run;
    }
    REQUIRE_FALSE(future.run(future.bound + 1e-3, 0).fits);
  }
}

TEST_CASE("an overrun that the trend cannot explain leaves a nearly flat belief", "[search]") {
  std::vector<Trial> trials = passes_at({1, 2, 5, 100, 200, 300, 450}, cubic);
  trials.push_back({550, Fit::over, {{"time", 100}}, "time"});
  const Knowledge known(kHundredSeconds, trials);
  const Belief belief(known, kTuning.lookahead.trust);
  CHECK(belief.quantile(0.1) < position(490));
  CHECK(belief.quantile(0.9) > position(520));
  CHECK_FALSE(foresees_overrun(known, "time"));
}

TEST_CASE("an overrun where the trend meets the limit is foreseen", "[search]") {
  std::vector<Trial> trials = passes_at({1, 2, 5, 100, 200, 450, 800, 990}, cubic);
  trials.push_back({1001, Fit::over, {{"time", 100}}, "time"});
  const Knowledge known(kHundredSeconds, trials);
  CHECK(foresees_overrun(known, "time"));
  CHECK(median_size(Belief(known)) == Approx(1000).epsilon(0.01));
}

TEST_CASE("a size's predicted cost has an interval, which widens with distance", "[search]") {
  const Problem problem{.budget = {{"time", 1000}}};
  const auto seconds = [](double n) { return 0.01 + 1e-4 * n * n; };
  std::vector<Trial> trials;
  CHECK(predict(problem, trials, 5).empty());
  for (Size n = 1; n <= 256; n *= 2) {
    trials.push_back({.n = n, .used = {{"time", seconds(static_cast<double>(n))}}});
  }
  const Prediction near = predict(problem, trials, 400).at("time");
  const Prediction far = predict(problem, trials, 2000).at("time");
  CHECK(near.estimate == Approx(seconds(400)).epsilon(0.1));
  CHECK(predict(problem, trials, 20).at("time").high <= seconds(32));
  CHECK(far.low < seconds(2000));
  CHECK(far.high > seconds(2000));
  CHECK(far.high / far.low > near.high / near.low);
}

}  // namespace howbig::test
