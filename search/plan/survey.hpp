// The course of a search whose cost is random: a climb, and then runs at and below the bound.
#pragma once

#include "howbig/search.hpp"
#include "tuning.hpp"

namespace howbig::planner {

/// For a problem with a chance. It never cancels a run, which would leave out the slow ones.
Decision survey(const Problem& problem, const std::vector<Trial>& trials, const Tuning& tuning,
                const Team& team);

}  // namespace howbig::planner
