// The one rule about accidents: a verdict may rest on a size's result only if the passes below it
// foresaw that result, or running the size again has confirmed it.
#pragma once

#include "belief/knowledge.hpp"
#include "plan/move.hpp"

namespace howbig::planner {

/// A size that must run again before the search may end with `verdict`.
std::optional<Move> repeat_before(const Knowledge& known, Status verdict);

/// The only overrun so far, if it visibly waited: closing in on a stall would take many runs.
/// Needs a size that fits.
std::optional<Move> repeat_stall(const Knowledge& known);

}  // namespace howbig::planner
