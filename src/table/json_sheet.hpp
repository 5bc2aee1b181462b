// A JSON list of objects as a table, each key a column.
#pragma once

#include "table/sheet.hpp"

namespace howbig {

bool looks_like_json(std::string_view text);

/// The list is the whole document, or its "results" or "benchmarks". A row's `line` is its place in
/// the list. Throws UserError.
Sheet json_sheet(std::string_view text);

}  // namespace howbig
