// What the cost does as the size grows, where that bears on the answer: it collapses, falls or
// stays flat.
#pragma once

#include <string>
#include <vector>

#include "proof/evidence.hpp"

namespace howbig::planner {

/// Counts as failed each size that passed too cheaply to have done the work.
void mark_collapses(const Problem& problem, Evidence& evidence);

/// What a reader of the answer should know: failures gone round, costs that fall or never grow.
std::vector<std::string> caveats(const Problem& problem, const Evidence& evidence);

}  // namespace howbig::planner
