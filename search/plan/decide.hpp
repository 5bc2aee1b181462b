// The planner's entrance, for those who measure it.
#pragma once

#include "howbig/search.hpp"
#include "tuning.hpp"

namespace howbig::planner {

/// howbig::decide(), with other constants or fewer rules.
Decision decide(const Problem& problem, const std::vector<Trial>& trials, const Tuning& tuning,
                const Team& team = {});

}  // namespace howbig::planner
