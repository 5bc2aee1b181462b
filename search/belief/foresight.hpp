// Whether an overrun came where the passes led one to expect it.
#pragma once

#include "belief/knowledge.hpp"

namespace howbig::planner {

/// Of the smallest overrun above the largest pass, if `resource` is what ran out.
bool foresees_overrun(const Knowledge& known, const std::string& resource);

}  // namespace howbig::planner
