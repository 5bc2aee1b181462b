// The one rule about accidents: a verdict may rest on a size's result only if the passes below it
// foresaw that result, or running the size again has confirmed it.
#pragma once

#include "strategy.hpp"

namespace howbig::planner {

/// A size that must run again before the search may end with `verdict`. An overrun at `foreseen`
/// is what an earlier search saw too.
///
/// It is asked only at the end: at a real cliff every overrun is a surprise, and repeating each
/// would double the cost.
std::optional<Move> doubt(const Problem& problem, const Evidence& evidence, Status verdict,
                          std::optional<Size> foreseen);

}  // namespace howbig::planner
