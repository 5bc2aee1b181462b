// The growth law that is shown to people: claimed only when the readings single it out.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include <Eigen/Cholesky>

#include "evidence.hpp"
#include "scale.hpp"

namespace howbig {
namespace growth_law {
namespace {

// A law has three parameters, so any three sizes fit one. Besides the cheapest, it needs this many
// that are clear of it, each dearer than the last by a step, and spanning a factor in cost.
constexpr int kLeastSteps = 3;
constexpr double kClearOfLeast = 1.5;
constexpr double kStep = 1.2;
constexpr double kLeastSpan = 5;
// It describes the approach to the bound, so readings this many times cheaper than the top are left
// out while enough others remain: small sizes live in caches and follow laws of their own.
constexpr double kWidestSpan = 60;
constexpr int kAmpleSteps = 6;
constexpr std::size_t kMostReadings = 32;
// A few readings may lie on a curve by luck, so this much noise is assumed until many refute it.
constexpr double kAssumedNoise = 0.015;
// The typical error in log cost that a law may have, for each e-fold that the readings span.
constexpr double kMostErrorPerFold = 0.05;
// How many times likelier than under the other law the readings must be.
constexpr double kLeastOdds = 50;
// The standard error that the degree, or the logarithm of the base, may have, as a share of it.
constexpr double kMostDoubt = 0.1;
// No program is searched whose cost is truly a polynomial of higher degree.
constexpr double kHighestDegree = 8;

struct Cost {
  double x;  ///< position() of the size
  double value;
};
using Costs = std::vector<Cost>;

Costs costs_of(const std::vector<Trial>& trials, std::string_view resource) {
  Costs costs;
  const planner::Evidence evidence =
      planner::weigh({.budget = {{std::string(resource), 1}}, .sizes = Sizes::range(0)}, trials);
  for (const auto& [n, standing] : evidence.by_size) {
    if (standing.fit != Fit::fits) continue;
    const double value = planner::amount(standing.pass->used, resource).value_or(0);
    if (value > 0) costs.push_back({planner::position(n), value});
  }
  return costs;
}

struct Approach {
  Costs costs{};  ///< From the largest size down.
  int steps = 0;
  double span = 1;
};

// Sizes that are all start-up fit any law, and would only lend it false weight: the first and the
// last stand for all.
Approach approach_to_top(const Costs& all, double least) {
  Approach approach;
  const double top = all.back().value;
  double level = HUGE_VAL;
  for (const Cost& cost : Costs(all.rbegin(), all.rend())) {
    if (approach.steps >= kAmpleSteps && cost.value * kWidestSpan < top) break;
    approach.costs.push_back(cost);
    approach.span = std::max(approach.span, top / cost.value);
    if (cost.value < kStep * least) break;
    if (cost.value * kStep <= level && cost.value >= kClearOfLeast * least) {
      level = cost.value;
      ++approach.steps;
    }
  }
  if (const std::size_t count = approach.costs.size(); count > kMostReadings) {
    for (std::size_t i = 0; i < kMostReadings; ++i) {
      approach.costs[i] = approach.costs[i * (count - 1) / (kMostReadings - 1)];
    }
    approach.costs.resize(kMostReadings);
  }
  if (approach.costs.back().x > all.front().x && approach.costs.back().value < kStep * least) {
    approach.costs.push_back(all.front());
  }
  return approach;
}

struct Fitted {
  Growth growth{};
  double squares = HUGE_VAL;  ///< Of the errors in log cost.
  double leverage = 0;        ///< The rate's relative standard error, for each unit of noise.
};

// Least squares in log cost, by Levenberg and Marquardt's method. For good conditioning, the
// parameters are the start-up as a share of the least cost, and the logarithm of the work and its
// local degree, both at the largest size.
class Regression {
 public:
  Regression(const Costs& costs, double least, Growth::Law law)
      : costs_(costs), least_(least), law_(law) {}

  Fitted fit() const {
    constexpr int kRounds = 40;
    const Cost& top = costs_.front();
    const Cost& middle = costs_[costs_.size() > 4 ? costs_.size() - 3 : costs_.size() - 1];
    const double degree =
        std::log((middle.value - least_ / 2) / (top.value - least_ / 2)) / distance(middle.x);
    Point best = evaluate({0.5, std::log(top.value), degree});
    double damping = 1e-3;
    for (int round = 0; round < kRounds; ++round) {
      const Point next = evaluate(best.parameters + step(best, damping));
      const double gain = best.squares - next.squares;
      damping *= gain > 0 ? 0.2 : 10;
      if (gain > 0) best = next;
      if (std::abs(gain) <= 1e-5 * best.squares + 1e-14) break;
    }
    return describe(best);
  }

 private:
  struct Point {
    Eigen::Vector3d parameters;
    Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
    Eigen::Vector3d descent = Eigen::Vector3d::Zero();
    double squares = 0;
  };

  bool exponential() const { return law_ == Growth::Law::exponential; }
  static Eigen::Vector3d lowest() { return {0, -HUGE_VAL, 1e-3}; }
  Eigen::Vector3d highest() const {
    return {kStep, HUGE_VAL, exponential() ? HUGE_VAL : kHighestDegree};
  }

  // From the largest size, on the axis where the law is straight.
  double distance(double x) const {
    return exponential() ? std::expm1(x - costs_.front().x) : x - costs_.front().x;
  }

  Point evaluate(const Eigen::Vector3d& wanted) const {
    Point point{wanted.cwiseMax(lowest()).cwiseMin(highest())};
    const Eigen::Vector3d& p = point.parameters;
    for (const auto& [x, value] : costs_) {
      const double along = distance(x);
      const double work = std::exp(p[1] + p[2] * along);
      const double cost = p[0] * least_ + work;
      const double error = std::log(value / cost);
      const Eigen::Vector3d slope = Eigen::Vector3d(least_, work, work * along) / cost;
      point.normal += slope * slope.transpose();
      point.descent += error * slope;
      point.squares += error * error;
    }
    return point;
  }

  // A parameter that presses against its bound is held there.
  Eigen::Vector3d step(Point from, double damping) const {
    from.normal.diagonal() *= 1 + damping;
    for (const int i : {0, 2}) {
      if (from.parameters[i] != (from.descent[i] < 0 ? lowest() : highest())[i]) continue;
      from.normal.row(i).setZero();
      from.normal.col(i).setZero();
      from.normal(i, i) = 1;
      from.descent[i] = 0;
    }
    return from.normal.ldlt().solve(from.descent);
  }

  Fitted describe(Point best) const {
    const double top = costs_.front().x;
    const double degree = best.parameters[2];
    const double scale = std::exp(best.parameters[1] - degree * (exponential() ? 1 : top));
    const double rate = exponential() ? std::exp(degree / std::exp(top)) : degree;
    // The start-up lies within its bounds however little the readings say of it.
    best.normal(0, 0) += 12 * kAssumedNoise * kAssumedNoise;
    const double variance = best.normal.ldlt().solve(Eigen::Vector3d::UnitZ())[2];
    return {{law_, best.parameters[0] * least_, scale, rate},
            best.squares,
            std::sqrt(variance) / degree};
  }

  const Costs& costs_;
  double least_;
  Growth::Law law_;
};

bool is_singled_out(const Fitted& best, const Fitted& other, const Approach& approach) {
  const auto spare = static_cast<double>(approach.costs.size() - 3);
  // The assumed noise counts as one more reading.
  constexpr double kAssumed = kAssumedNoise * kAssumedNoise;
  const double noise = std::sqrt((best.squares + kAssumed) / (spare + 1));
  const double odds =
      std::pow((other.squares + kAssumed) / (best.squares + kAssumed), (spare + 1) / 2);
  return noise <= kMostErrorPerFold * std::log(approach.span) && odds >= kLeastOdds &&
         noise * best.leverage <= kMostDoubt;
}

std::optional<Growth> single_out(const Costs& all) {
  if (all.empty()) return {};
  const double least = std::min_element(all.begin(), all.end(), [](const Cost& a, const Cost& b) {
                         return a.value < b.value;
                       })->value;
  const Approach approach = approach_to_top(all, least);
  if (approach.steps < kLeastSteps || approach.span < kLeastSpan) return {};

  Fitted best = Regression(approach.costs, least, Growth::Law::polynomial).fit();
  Fitted other = Regression(approach.costs, least, Growth::Law::exponential).fit();
  if (other.squares < best.squares) std::swap(best, other);
  if (!is_singled_out(best, other, approach)) return {};
  Growth growth = best.growth;
  const bool exponential = growth.law == Growth::Law::exponential;
  if (!(growth.scale > 0) || !std::isfinite(growth.rate)) return {};
  if (exponential ? growth.rate <= 1 : growth.rate >= kHighestDegree) return {};
  if (!exponential && std::abs(growth.rate - 1) < 0.1) growth.law = Growth::Law::linear;
  return growth;
}

}  // namespace
}  // namespace growth_law

double Growth::at(double n) const {
  return start_up + scale * (law == Law::exponential ? std::pow(rate, n) : std::pow(n, rate));
}

std::string Growth::law_name() const {
  if (law == Law::linear) return "linear";
  return law == Law::polynomial ? "polynomial" : "exponential";
}

std::string Growth::formula() const {
  // A base near 1 needs more digits to say anything: 1.023^n.
  const int digits = law == Law::exponential && rate < 1.95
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
  return growth_law::single_out(growth_law::costs_of(trials, resource));
}

}  // namespace howbig
