// The report as one HTML page that needs nothing else.
#pragma once

#include "report/columns.hpp"

namespace howbig {

/// Nothing that a target printed is included, but for its metrics, unless `with_output`.
std::string to_page(const std::string& name, const Figures& figures, const ColumnChoice& columns,
                    bool with_output);

}  // namespace howbig
