// Plays the rest of a search on one drawn curve, as a good script would.
#pragma once

#include "belief/future.hpp"
#include "proof/bracket.hpp"

namespace howbig::planner {

/// What it costs to run size n and then finish the search, in runs at the bound. The script does
/// not see the curve: it knows the explanation that it was drawn from, and its own runs.
double play_out(const Problem& problem, const Tuning& tuning, const Future& future, Bracket bracket,
                Size n);

}  // namespace howbig::planner
