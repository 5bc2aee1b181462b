// A run as lines for a shell, so that a reader can repeat it by hand.
#pragma once

#include "order/order.hpp"

namespace howbig {

/// Without howbig's limits. They change nothing in the shell that they are pasted into, and read no
/// file to be made.
std::string pasteable(const Order& order, const Subject& subject);

}  // namespace howbig
