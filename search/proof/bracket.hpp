// The sizes between which the bound is still sought.
#pragma once

#include <algorithm>
#include <optional>

#include "scale.hpp"

namespace howbig::planner {

/// A pass at `low`, and an overrun at `high` if there has been one.
struct Bracket {
  Size low;
  std::optional<Size> high;

  bool is_proof(const Problem& problem) const { return high && *high <= reach(problem, low); }
  bool is_closed(const Problem& problem) const {
    return is_proof(problem) || low == problem.sizes.last();
  }

  /// The nearest size to n that is worth running: a smaller or larger one would prove no more.
  Size inside(const Problem& problem, Size n) const {
    const Size least = reach(problem, low);
    n = std::max(problem.sizes.round_down(n), least);
    if (!high || reach(problem, n) < *high) return n;
    return std::max(reach_back(problem, *high),
                    std::min(least, problem.sizes.round_down(*high - 1)));
  }
};

}  // namespace howbig::planner
