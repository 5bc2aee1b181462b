// Picks a size inside an open bracket, by the strategy that the problem asks for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evidence.hpp"

namespace howbig::planner {

struct Move {
  Size n;
  std::string reason;
};

/// Needs a size that fits, and an allowed size between it and `ceiling`.
Move narrow(const Problem& problem, const std::vector<Trial>& trials, const Evidence& evidence,
            std::optional<Size> ceiling);

}  // namespace howbig::planner
