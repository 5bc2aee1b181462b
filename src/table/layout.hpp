// Finds the table in a text: its format, its delimiter and its header.
#pragma once

#include "table/query.hpp"
#include "table/sheet.hpp"

namespace howbig {

/// Throws UserError if there is no header, or the table is too large.
Sheet find_sheet(std::string_view text, const TableQuery& query);

}  // namespace howbig
