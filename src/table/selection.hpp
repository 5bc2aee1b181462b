// The rows that --where asks for.
#pragma once

#include "table/query.hpp"
#include "table/sheet.hpp"

namespace howbig {

/// As a value, takes every row, and makes those that differ in the column repeats of one another.
inline constexpr std::string_view kAnyValue = "*";

/// Throws UserError, with the values that there are, if it leaves none of the rows.
std::vector<const Row*> select_rows(const Sheet& sheet, std::size_t size_column,
                                    const TableQuery& query);

/// "--where method=fast"
std::string where_option(std::string_view title, std::string_view value);

}  // namespace howbig
