// Plays the rest of a search on one drawn curve, as a good script would.
#pragma once

#include "belief/future.hpp"
#include "howbig/search.hpp"

namespace howbig::planner {

/// A pass at `low`, and an overrun at `high` if there has been one.
struct Bracket {
  Size low;
  std::optional<Size> high;

  bool is_closed(const Problem& problem) const;
  /// The nearest size to n that is worth running: a smaller or larger one would prove no more.
  Size inside(const Problem& problem, Size n) const;
};

/// What it costs to run size n and then finish the search, in runs at the bound. The script does
/// not see the curve: it knows the explanation that it was drawn from, and its own runs.
double play_out(const Problem& problem, const Tuning& tuning, const Future& future, Bracket bracket,
                Size n);

}  // namespace howbig::planner
