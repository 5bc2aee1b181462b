// Chooses the size that leaves the least expected machine time to spend.
#pragma once

#include <optional>

#include "belief/knowledge.hpp"

namespace howbig::planner {

/// A size above the largest that fits, and below `ceiling` if there is one.
Size cheapest_next(const Knowledge& known, std::optional<Size> ceiling);

}  // namespace howbig::planner
