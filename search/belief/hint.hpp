// Turns an earlier search's trials into a shape that this program's curve may share.
#pragma once

#include "belief/trend.hpp"

namespace howbig::planner {

/// Nothing if the problem's hints show no growth in the resource.
std::optional<Hint> hint_of(const Problem& problem, const std::string& resource,
                            const Tuning& tuning);

}  // namespace howbig::planner
