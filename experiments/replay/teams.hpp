// Searches with several workers, each on a machine of its own.
#pragma once

#include <array>

#include "play.hpp"

namespace howbig::replay {

inline constexpr std::array kTeamSizes{2, 4, 8};

using TeamSearcher = std::function<Decision(const Problem&, const Trials&, const Team&)>;

TeamSearcher planned_together(const planner::Tuning& tuning);
/// Runs the next doublings side by side, and then gives each idle worker the widest gap to split.
Decision sections(const Problem& problem, const Trials& trials, const Team& team);

struct TeamPlayed {
  Played played;       ///< Its cost is the time waited.
  double machine = 0;  ///< In floors, with the runs that were cancelled.
};

TeamPlayed play_together(const Case& c, const TeamSearcher& searcher, const Problem& problem,
                         int workers);

}  // namespace howbig::replay
