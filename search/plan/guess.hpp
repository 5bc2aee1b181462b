// Makes the most of a guess at the bound, once it has been run.
#pragma once

#include "belief/knowledge.hpp"
#include "plan/move.hpp"

namespace howbig::planner {

/// A size that is not yet tried, or nothing once the guess has no more to offer than the trend.
std::optional<Move> follow_guess(const Knowledge& known, std::optional<Size> ceiling);

}  // namespace howbig::planner
