// One resource's measurements, ready for fitting.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "proof/evidence.hpp"

namespace howbig::planner {

struct Reading {
  double x;  ///< position() of the size
  double value;
};

struct Readings {
  /// The cost of the smallest sizes: all start-up if they are flat, otherwise an upper bound on it.
  double floor = 0;
  /// How many of the smallest sizes lie on that floor.
  int flat_count = 0;
  /// The last reading on the floor, then every one above it, by size. Empty if nothing passed.
  std::vector<Reading> rising;
  /// The first overrun, if it ran to its end and so measured the resource beyond the bound.
  std::optional<Reading> beyond;
  bool varies_between_runs = false;
};

Readings read(const Evidence& evidence, std::string_view resource, const Tuning& tuning);

}  // namespace howbig::planner
