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
  /// The smallest sizes, by size, until growth shows. Empty if nothing passed.
  std::vector<Reading> flat{};
  /// Those that stand clear of them.
  std::vector<Reading> rising{};
  /// The first overrun, if it ran to its end and so measured the resource beyond the bound.
  std::optional<Reading> beyond{};
  /// What the flat sizes cost: all start-up if they are many, otherwise an upper bound on it.
  double floor = 0;
  double visible = 0;  ///< Growth shows once it adds this much to the floor.
  bool varies_between_runs = false;
  /// It is counted, in runs that are slow to start and then do little, as for a batch size.
  bool like_a_batch = false;

  const Reading& top() const { return rising.empty() ? flat.back() : rising.back(); }
};

Readings read(const Evidence& evidence, std::string_view resource, const Amounts& budget,
              const Tuning& tuning);

}  // namespace howbig::planner
