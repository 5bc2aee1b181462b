// A search whose hints are of the same program does not climb: it compares one cheap run, and while
// all goes as it did then, runs the two ends of the earlier proof.
#pragma once

#include <set>

#include "belief/knowledge.hpp"
#include "plan/move.hpp"

namespace howbig::planner {

/// The allowed sizes that the hints show to fit today's budget.
std::set<Size> hinted_passes(const Problem& problem);

/// A size that is not yet tried, or nothing once the earlier search has no more to offer than its
/// curve.
std::optional<Move> retrace(const Knowledge& known);

/// Whether the earlier search had the same proof, and its lower end has run as it did then.
bool repeats_earlier_proof(const Knowledge& known);

}  // namespace howbig::planner
