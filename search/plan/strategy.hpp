// Picks a size inside an open bracket, by the strategy that the problem asks for.
#pragma once

#include <optional>

#include "belief/knowledge.hpp"
#include "plan/move.hpp"

namespace howbig::planner {

/// Whether the target crashed there, or met a cap of its own.
bool is_cap(const Knowledge& known, Size ceiling);

/// Needs a size that fits, and an allowed size between it and `ceiling`. Only a rehearsal lies
/// outside them.
Move narrow(const Knowledge& known, std::optional<Size> ceiling);

}  // namespace howbig::planner
