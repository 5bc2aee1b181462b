// Chooses the sizes that, run side by side, leave the shortest expected wait.
//
// On each drawn curve, the wait ends when a pass and an overrun that make a proof have both ended.
// Failing that, the team starts afresh from the best such pair, which takes the longer the more
// doubt they leave. So small sizes earn their worker by ending early, and neighbours near the bound
// by ending the search. Sizes are taken greedily, singly or in pairs, while they are worth their
// machine time.
#pragma once

#include "belief/belief.hpp"

namespace howbig::planner {

/// Sizes for so many of the team's workers, or fewer, inside an open bracket. The most needed is
/// first.
std::vector<Size> spread(const Knowledge& known, Belief& belief, const Team& team, int workers);

}  // namespace howbig::planner
