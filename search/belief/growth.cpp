// The growth law that is shown to people: claimed only when the readings single it out.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include <Eigen/Cholesky>

#include "proof/evidence.hpp"
#include "scale.hpp"

namespace howbig {
namespace growth_law {
namespace {

constexpr const auto& kLaw = planner::kTuning.law;
constexpr const auto& kDescent = planner::kTuning.descent;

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
    if (approach.steps >= kLaw.ample_steps && cost.value * kLaw.widest_span < top) break;
    approach.costs.push_back(cost);
    approach.span = std::max(approach.span, top / cost.value);
    if (cost.value < kLaw.step * least) break;
    if (cost.value * kLaw.step <= level && cost.value >= kLaw.clear_of_least * least) {
      level = cost.value;
      ++approach.steps;
    }
  }
  if (const std::size_t count = approach.costs.size(); count > kDescent.most_readings) {
    for (std::size_t i = 0; i < kDescent.most_readings; ++i) {
      approach.costs[i] = approach.costs[i * (count - 1) / (kDescent.most_readings - 1)];
    }
    approach.costs.resize(kDescent.most_readings);
  }
  if (approach.costs.back().x > all.front().x && approach.costs.back().value < kLaw.step * least) {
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
    // It starts from half the least cost as start-up, and a line to a reading clear of that.
    const Cost& top = costs_.front();
    const Cost& middle = costs_[costs_.size() > 4 ? costs_.size() - 3 : costs_.size() - 1];
    const double degree =
        std::log((middle.value - least_ / 2) / (top.value - least_ / 2)) / distance(middle.x);
    Point best = evaluate({0.5, std::log(top.value), degree});
    double damping = kDescent.damping;
    for (int round = 0; round < kDescent.rounds; ++round) {
      const Point next = evaluate(best.parameters + step(best, damping));
      const double gain = best.squares - next.squares;
      damping *= gain > 0 ? kDescent.after_gain : kDescent.after_loss;
      if (gain > 0) best = next;
      if (std::abs(gain) <= kDescent.settled * best.squares + kDescent.exact) break;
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
  static Eigen::Vector3d lowest() { return {0, -HUGE_VAL, kDescent.least_degree}; }
  Eigen::Vector3d highest() const {
    return {kLaw.step, HUGE_VAL, exponential() ? HUGE_VAL : kLaw.highest_degree};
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
    best.normal(0, 0) += 12 * kLaw.assumed_noise * kLaw.assumed_noise;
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
  constexpr double kAssumed = kLaw.assumed_noise * kLaw.assumed_noise;
  const double noise = std::sqrt((best.squares + kAssumed) / (spare + 1));
  const double odds =
      std::pow((other.squares + kAssumed) / (best.squares + kAssumed), (spare + 1) / 2);
  return noise <= kLaw.most_error * std::log(approach.span) && odds >= kLaw.least_odds &&
         noise * best.leverage <= kLaw.most_doubt;
}

std::optional<Growth> single_out(const Costs& all) {
  if (all.empty()) return {};
  const double least = std::min_element(all.begin(), all.end(), [](const Cost& a, const Cost& b) {
                         return a.value < b.value;
                       })->value;
  const Approach approach = approach_to_top(all, least);
  if (approach.steps < kLaw.least_steps || approach.span < kLaw.least_span) return {};

  Fitted best = Regression(approach.costs, least, Growth::Law::polynomial).fit();
  Fitted other = Regression(approach.costs, least, Growth::Law::exponential).fit();
  if (other.squares < best.squares) std::swap(best, other);
  if (!is_singled_out(best, other, approach)) return {};
  Growth growth = best.growth;
  const bool exponential = growth.law == Growth::Law::exponential;
  if (!(growth.scale > 0) || !std::isfinite(growth.rate)) return {};
  if (exponential ? growth.rate <= 1 : growth.rate >= kLaw.highest_degree) return {};
  if (!exponential && std::abs(growth.rate - 1) < kLaw.nearly_linear) {
    growth.law = Growth::Law::linear;
  }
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
  const int digits = law == Law::exponential && rate < planner::kTuning.law.small_base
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
