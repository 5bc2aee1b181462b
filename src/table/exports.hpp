// What Google Benchmark, JMH and hyperfine mean by their columns and rows.
#pragma once

#include "table/sheet.hpp"

namespace howbig {

/// Leaves only rows that are runs, and says which columns are settings. Any other sheet stays as it
/// is.
void interpret_export(Sheet& sheet);

}  // namespace howbig
