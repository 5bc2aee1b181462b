// The report as one HTML page that needs nothing else.
#pragma once

#include "report/figures.hpp"

namespace howbig {

/// Nothing that a target printed is included, but for its metrics, unless `with_output`.
std::string to_page(const Collection& parts, const Figures& figures, bool with_output);

}  // namespace howbig
