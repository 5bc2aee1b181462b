// A table that doubles makes a staircase. Its steps repeat at every doubling of the size, so the
// one that passes the limit can be found in miniature, where runs cost next to nothing.
#pragma once

#include <variant>

#include "belief/knowledge.hpp"

namespace howbig::planner {

/// The small size that must be run before more can be said.
struct Rehearsal {
  Size n;
};

/// The cost is expected to pass the limit just below this size.
struct Step {
  Size above;
  bool sheer;  ///< It leaps there, rather than rising along a tread.
};

/// Neither, if the resource does not grow by doubling, or if finding out would not be cheap.
using Stairs = std::variant<std::monostate, Rehearsal, Step>;

Stairs find_step(const Knowledge& known, const std::string& resource);

}  // namespace howbig::planner
