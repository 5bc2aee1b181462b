// Chooses the size that leaves the least expected machine time to spend.
#pragma once

#include "belief/belief.hpp"

namespace howbig::planner {

/// A size inside the open bracket that `known` proves. The belief must not be empty.
Size cheapest_next(const Knowledge& known, Belief& belief);

}  // namespace howbig::planner
