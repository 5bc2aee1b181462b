// Chooses the size that leaves the least expected machine time to spend.
#pragma once

#include <optional>

#include "evidence.hpp"

namespace howbig::planner {

/// No probe is more than this many times the largest size that fitted, whatever the trend says.
inline constexpr double kLongestJump = 3.5;

/// A size above the largest that fits, and below `ceiling` if there is one.
Size cheapest_next(const Problem& problem, const Evidence& evidence, std::optional<Size> ceiling);

}  // namespace howbig::planner
