// Lists of exit statuses, such as "10,20" or "SIGABRT".
#pragma once

#include <set>
#include <string>

namespace howbig {

/// A signal's name stands for 128 + its number. Throws UserError.
std::set<int> parse_statuses(std::string_view text);

}  // namespace howbig
