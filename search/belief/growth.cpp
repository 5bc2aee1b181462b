// The growth law that is shown to people: claimed only when the trend singles it out.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "belief/knowledge.hpp"
#include "belief/solve.hpp"
#include "scale.hpp"

namespace howbig {
namespace planner {
namespace {

constexpr const auto& kLaw = kTuning.law;

// The explanations that are one kind of law, near the largest pass.
class Family {
 public:
  Family(const Trend& trend, Growth::Law law)
      : trend_(trend),
        law_(law),
        top_(trend.readings().top().x),
        chance_(trend.mean([&](const Explanation& fit) { return has(fit) ? 1 : 0; })) {}

  double chance() const { return chance_; }

  // Every law's axis has its origin at the top, so that a slope is the degree there.
  std::optional<Growth> growth() const {
    const auto quantile = [&](double chance) {
      const auto below = [&](double degree) {
        return mean([&](const Explanation& fit) {
          return t_below((degree - fit.state[1]) / std::sqrt(fit.covariance(1, 1)));
        });
      };
      return solve(below, chance, 0, kTuning.guards.most_folds);
    };
    const double degree = quantile(0.5);
    const double error = (quantile(0.95) - quantile(0.05)) / 2;
    if (!(error <= kLaw.most_doubt * degree)) return {};

    const double start_up = mean([](const Explanation& fit) { return fit.start_up; });
    const double level = mean([](const Explanation& fit) { return fit.level(); });
    if (law_ == Growth::Law::exponential) {
      const double n = std::exp(top_);
      const double base = std::exp(degree / n);
      return Growth{law_, start_up, std::exp(level - degree), base, base * error / n};
    }
    const bool linear = std::abs(degree - 1) < kLaw.nearly_linear;
    return Growth{linear ? Growth::Law::linear : law_, start_up, std::exp(level - degree * top_),
                  degree, error};
  }

 private:
  bool has(const Explanation& fit) const {
    return law_ == Growth::Law::exponential ? fit.axis.bend >= 1 : fit.axis.bend <= kLaw.most_bend;
  }

  double mean(const auto& figure) const {
    return trend_.mean([&](const Explanation& fit) { return has(fit) ? figure(fit) : 0; }) /
           chance_;
  }

  const Trend& trend_;
  Growth::Law law_;
  double top_;
  double chance_;
};

// A rough explanation follows any curve, but the law is shown without its texture.
bool describes(const Growth& growth, const Readings& readings) {
  return std::ranges::all_of(readings.rising, [&](const Reading& reading) {
    return reading.value < kLaw.near * readings.top().value ||
           std::abs(std::log(growth.at(std::exp(reading.x)) / reading.value)) < kLaw.most_error;
  });
}

// An overrun well before the law reaches the limit shows that the curve has left it.
bool leads_to_overrun(const Growth& growth, const Evidence& evidence, std::string_view resource) {
  if (!evidence.over) return true;
  const Trial& overrun = *evidence.at(*evidence.over).overrun;
  return overrun.limited_by != resource ||
         growth.at(static_cast<double>(overrun.n)) >=
             kTuning.accidents.least_share * amount(overrun.used, resource).value_or(0);
}

// A small base needs more digits to say anything: 1.023^n.
int digits_of(const Growth& growth) {
  if (growth.law != Growth::Law::exponential || growth.rate >= kLaw.small_base) return 1;
  return 1 - static_cast<int>(std::floor(std::log10(growth.rate - 1)));
}

std::string fixed(double value, int digits) {
  std::array<char, 400> text{};
  std::snprintf(text.data(), text.size(), "%.*f", digits, value);
  return text.data();
}

}  // namespace
}  // namespace planner

double Growth::at(double n) const {
  return start_up + scale * (law == Law::exponential ? std::pow(rate, n) : std::pow(n, rate));
}

std::string Growth::law_name() const {
  if (law == Law::linear) return "linear";
  return law == Law::polynomial ? "polynomial" : "exponential";
}

std::string Growth::formula() const {
  const std::string number = planner::fixed(rate, planner::digits_of(*this));
  return law == Law::exponential ? number + "^n" : "n^" + number;
}

std::string Growth::margin() const {
  if (!(rate_error > 0)) return {};
  const int digits = planner::digits_of(*this);
  const double unit = std::pow(10, -digits);
  return planner::fixed(unit * std::ceil(rate_error / unit), digits);
}

std::optional<Growth> fit_growth(const std::vector<Trial>& trials, std::string_view resource) {
  using namespace planner;
  const Evidence evidence =
      weigh({.budget = {{std::string(resource), 1}}, .sizes = Sizes::range(0)}, trials);
  Readings readings = read(evidence, resource, {}, kTuning);
  readings.beyond.reset();
  readings.like_a_batch = false;
  if (std::ssize(readings.rising) < kLaw.least_readings ||
      readings.top().value < kLaw.least_span * readings.floor) {
    return {};
  }
  // A law speaks for all the sizes, so the cheap ones count in full.
  Tuning tuning;
  tuning.trend.forgetting = 0;
  const Trend trend(std::move(readings), tuning);
  for (const auto law : {Growth::Law::polynomial, Growth::Law::exponential}) {
    const Family family(trend, law);
    if (family.chance() < kLaw.least_chance) continue;
    const auto growth = family.growth();
    if (growth && describes(*growth, trend.readings()) &&
        leads_to_overrun(*growth, evidence, resource) &&
        (law != Growth::Law::exponential || growth->rate > 1)) {
      return growth;
    }
  }
  return {};
}

}  // namespace howbig
