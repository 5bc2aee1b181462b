// Random numbers that are the same with every standard library.
#pragma once

#include <cmath>
#include <numbers>
#include <string_view>

#include "howbig/kernel.hpp"

namespace howbig::replay {

/// Seeded by a name, so that one case's draws do not depend on which others exist.
class Dice {
 public:
  explicit Dice(std::string_view name) {
    for (const char letter : name) {
      random_ = kernel::SplitMix64(random_.next() ^ static_cast<unsigned char>(letter));
    }
  }

  double between(double low, double high) {
    return low + (high - low) * (random_.uniform() + 1) / 2;
  }

  /// Each order of magnitude is as likely as any other.
  double magnitude(double low, double high) { return low * std::pow(high / low, between(0, 1)); }

  const auto& one_of(const auto& choices) { return choices[random_.next() % choices.size()]; }

  /// A standard normal, by Box and Muller's method.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - between(0, 1)));
    return radius * std::cos(between(0, 2 * std::numbers::pi));
  }

 private:
  kernel::SplitMix64 random_{0};
};

}  // namespace howbig::replay
