// What the runs themselves say about whether a result was an accident, before any curve is asked.
#pragma once

#include "proof/evidence.hpp"

namespace howbig::planner {

/// Whether a size that did not fit has done so often enough to be believed, however surprising.
bool is_confirmed(const Problem& problem, const Standing& standing);

/// Whether a size has passed once only, and used so little that it may not have done its work.
bool is_lone_cheap_pass(const Problem& problem, const Standing& standing);

/// Whether a timeout was long, and working throughout.
bool kept_busy(const Trial& overrun);

/// Whether a timeout got clearly less of the CPU than a pass did.
bool was_held_up(const Trial& overrun, const Trial& pass);

}  // namespace howbig::planner
