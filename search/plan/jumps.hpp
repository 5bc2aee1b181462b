// How far above the largest pass it is safe to go.
#pragma once

#include "belief/belief.hpp"

namespace howbig::planner {

/// The largest size that may be run. A guess, and what this program has run before, always may.
Size furthest(const Knowledge& known, const Belief& belief);

/// A search stops at 2^32 on its way past. If little has grown yet that a wrap could take away, it
/// stops at 2^31 first. Returns n, or such a stop below it.
Size short_of_wrap(const Knowledge& known, const std::string& resource, Size n);

}  // namespace howbig::planner
