// How runs of the same size differ between the values of a column.
#pragma once

#include <vector>

#include "table/runs.hpp"

namespace howbig {

/// A run, with numbers for its series so far and for its value in the column.
struct Marked {
  const Probe* probe;
  std::size_t series;
  std::size_t value;
};

/// Each is a factor of 1 or more, in the resource that shows most.
struct Contrast {
  double typical = 1;  ///< On average, over the larger sizes.
  double steady = 1;   ///< At every one of enough sizes, and in the same direction.
  double fall = 1;  ///< The most that cost falls from a size to the next, where the value changes.
};

Contrast contrast_of(const std::vector<Marked>& runs, const Amounts& budget,
                     std::size_t enough_sizes);

}  // namespace howbig
