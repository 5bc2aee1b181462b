// What several workers should be running, given what one would.
#pragma once

#include "belief/knowledge.hpp"
#include "plan/move.hpp"

namespace howbig::planner {

struct Duty {
  std::vector<Move> moves;  ///< The most needed first. At least one, and at most one a worker.
  bool alone = false;       ///< The only one must have the machine to itself.
};

/// `lead` is the move of a search with one worker.
Duty staff(const Knowledge& known, const Team& team, Move lead);

}  // namespace howbig::planner
