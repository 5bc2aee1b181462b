// Families of random instances, and searches for the size that fits with a given chance.
#pragma once

#include "cases.hpp"
#include "dice.hpp"
#include "play.hpp"

namespace howbig::replay {

/// Its limit is 1 s.
struct RandomFamily {
  std::string name;
  std::string kind;
  std::function<double(double size, double quantile)> seconds;
  Size first = 1;

  Size bound(double chance) const;
};

std::vector<RandomFamily> families(const std::vector<int>& seeds);

struct Estimated {
  double error = 0;  ///< How far the log cost at the estimate is from that at the bound.
  bool held = false;
};

Estimated survey(const RandomFamily& family, double chance, double budgets);
/// A staircase: up after a pass and down after an overrun, by steps that shrink at each turn.
Estimated staircase(const RandomFamily& family, double chance, double budgets);

}  // namespace howbig::replay
