// Sizes inside names, such as BM_sort/1024 or hole10.cnf.
#pragma once

#include "table/sheet.hpp"

namespace howbig {

/// Stands for the size in a name.
inline constexpr std::string_view kSizeMark = "{n}";

/// Moves the size out of each name into a new column, which it returns, and leaves {n} behind. The
/// size is the number that varies among names that are otherwise alike, or else the `chosen` one,
/// from 1. Throws UserError if that leaves a doubt.
std::size_t split_names(Sheet& sheet, std::size_t column, std::optional<std::size_t> chosen);

}  // namespace howbig
