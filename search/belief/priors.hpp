// The explanations that a trend starts from, before it has weighed them.
#pragma once

#include "belief/trend.hpp"

namespace howbig::planner {

/// Every law with every texture and noise, weighted by its prior. Each stands at `first`, the
/// first reading that shows growth, or if there is none at the last flat one.
std::vector<Explanation> candidates(const Readings& readings, const std::optional<Reading>& first,
                                    const std::optional<Hint>& hint, const Tuning& tuning);

}  // namespace howbig::planner
