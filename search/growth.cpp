// The growth law that is shown to people: one plain regression, claimed only when it clearly holds.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include <Eigen/Cholesky>

#include "readings.hpp"

namespace howbig {
namespace {

using planner::Reading;

// A law needs this many readings, spanning this factor in cost above start-up.
constexpr std::size_t kLeastReadings = 3;
constexpr double kLeastSpan = 5;
// It describes the approach to the bound, so readings this many times cheaper than the top are left
// out while enough others remain: small sizes live in caches and follow laws of their own.
constexpr double kWidestSpan = 60;
// The typical error in log cost that a law may have, for each e-fold that the readings span.
constexpr double kMostErrorPerFold = 0.05;
// How many times worse the other law must do. With three readings, one may be right by luck.
constexpr double kClearLead = 1.5;
constexpr double kClearLeadOfThree = 4;

// No program is searched whose cost is truly a polynomial of higher degree. Growth that steep is
// exponential, and over a wide enough span two readings show it.
constexpr double kHighestDegree = 8;
constexpr double kLeastSpanOfTwo = 20;

struct Fitted {
  Growth growth;
  double error = HUGE_VAL;
};

// Least squares of log(cost - start_up) against log n or n. A reading that is mostly start-up
// carries that start-up's noise, and counts for less.
Fitted regress(const std::vector<Reading>& readings, double start_up, Growth::Law law) {
  const bool exponential = law == Growth::Law::exponential;
  const double unit = std::exp(readings.back().x);
  const auto count = std::ssize(readings);
  Eigen::MatrixX2d design(count, 2);
  Eigen::VectorXd observed(count);
  for (Eigen::Index i = 0; const auto& [x, value] : readings) {
    const double weight = 1 - start_up / value;
    design.row(i) << weight, weight * (exponential ? std::exp(x) / unit : x);
    observed[i++] = weight * std::log(value - start_up);
  }
  const Eigen::Matrix2d normal = design.transpose() * design;
  const Eigen::Vector2d line = normal.ldlt().solve(design.transpose() * observed);
  if (!(line[1] > 0) || (!exponential && line[1] > kHighestDegree)) return {};
  return {{law, start_up, std::exp(line[0]), exponential ? std::exp(line[1] / unit) : line[1]},
          (design * line - observed).norm() /
              std::sqrt(static_cast<double>(std::max<Eigen::Index>(count - 2, 1)))};
}

}  // namespace

double Growth::at(double n) const {
  return start_up + scale * (law == Law::exponential ? std::pow(rate, n) : std::pow(n, rate));
}

std::string Growth::law_name() const {
  if (law == Law::linear) return "linear";
  return law == Law::polynomial ? "polynomial" : "exponential";
}

std::string Growth::formula() const {
  // A base near 1 needs more digits to say anything: 1.023^n.
  const int digits = law == Law::exponential && rate < 2
                         ? 1 - static_cast<int>(std::floor(std::log10(rate - 1)))
                         : 1;
  std::array<char, 400> text{};
  if (law == Law::exponential) {
    std::snprintf(text.data(), text.size(), "%.*f^n", digits, rate);
  } else {
    std::snprintf(text.data(), text.size(), "n^%.1f", rate);
  }
  return text.data();
}

std::optional<Growth> fit_growth(const std::vector<Trial>& trials, std::string_view resource) {
  const planner::Readings all =
      planner::read(planner::weigh({.sizes = Sizes::range(0)}, trials), resource);
  if (all.rising.size() < kLeastReadings) return {};
  std::vector<Reading> readings(all.rising.begin() + 1, all.rising.end());
  while (readings.size() > kLeastReadings + 2 &&
         readings.front().value * kWidestSpan < readings.back().value &&
         readings[1].value * 2 * kLeastSpan < readings.back().value) {
    readings.erase(readings.begin());
  }
  const double span = (readings.back().value - all.floor) / (readings.front().value - all.floor);
  if (!(span >= kLeastSpan) || readings.back().value < 3 * all.floor) return {};

  std::array<Fitted, 2> best;
  for (const double share : {1.0, 0.9, 0.75, 0.5, 0.0}) {
    if (share < 0.9 && all.flat_count > 2) break;
    // If much of the smallest reading is work, the law must explain that one too.
    std::vector<Reading> explained = readings;
    if (share < 0.9 && readings.size() + 1 == all.rising.size()) explained = all.rising;
    for (std::size_t i = 0; const auto law : {Growth::Law::polynomial, Growth::Law::exponential}) {
      const Fitted fitted = regress(explained, share * all.floor, law);
      if (fitted.error < best[i].error) best[i] = fitted;
      ++i;
    }
  }
  if (readings.size() < kLeastReadings && (best[0].error < HUGE_VAL || span < kLeastSpanOfTwo ||
                                           readings.front().value < 2 * all.floor)) {
    return {};
  }
  if (best[1].error < best[0].error) std::swap(best[0], best[1]);
  const double lead = readings.size() == kLeastReadings ? kClearLeadOfThree : kClearLead;
  if (best[0].error > kMostErrorPerFold * std::log(span) || best[1].error < lead * best[0].error) {
    return {};
  }
  Growth growth = best[0].growth;
  if (growth.law == Growth::Law::exponential && growth.rate <= 1) return {};
  if (growth.law == Growth::Law::polynomial && std::abs(growth.rate - 1) < 0.1) {
    growth.law = Growth::Law::linear;
  }
  return growth;
}

}  // namespace howbig
