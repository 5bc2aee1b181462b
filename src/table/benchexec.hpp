// The CSV of BenchExec's table-generator: three lines of header, and run sets side by side.
#pragma once

#include "table/sheet.hpp"

namespace howbig {

bool is_benchexec(const std::vector<Row>& top);

/// A row for each task and run set.
Sheet benchexec_sheet(const std::vector<Row>& rows);

}  // namespace howbig
