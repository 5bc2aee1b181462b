#pragma once

#include <string_view>
#include <vector>

#include "table/grid.hpp"

namespace howbig {

/// The JSON export of a parameter scan, as a header and then a row for each command.
std::vector<Row> hyperfine_grid(std::string_view json);

}  // namespace howbig
