#pragma once

#include "base/files.hpp"
#include "order/order.hpp"

namespace howbig {

/// Throws UserError for whatever would keep every probe from starting.
void check_launchable(const Order& order);

/// Opens a file for --stdin without ever waiting. Throws UserError if it is of a kind that cannot
/// give every probe the same input; otherwise it is empty on failure, with errno set.
Descriptor open_input(const fs::path& path);

}  // namespace howbig
