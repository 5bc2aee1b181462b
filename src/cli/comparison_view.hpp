// Presents how two records compare.
#pragma once

#include "app/reproduce.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"

namespace howbig {

Exit show(const Comparison& comparison, const Display& display);

}  // namespace howbig
