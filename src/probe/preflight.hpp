#pragma once

#include "order/order.hpp"

namespace howbig {

/// Throws UserError for whatever would keep every probe from starting.
void check_launchable(const Order& order);

}  // namespace howbig
