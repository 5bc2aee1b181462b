// What a reader should be told first.
#pragma once

#include "report/figures.hpp"
#include "typeset/grid.hpp"

namespace howbig {

/// Who gets furthest, solves most or is fastest, in sentences.
Strings findings(const Figures& figures, const Grid& limits, const Grid& files,
                 const Grid& instances);

}  // namespace howbig
