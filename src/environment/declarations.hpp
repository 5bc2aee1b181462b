// Facts that the user states. They are recorded, and never executed.
#pragma once

#include "environment/facts.hpp"
#include "order/order.hpp"

namespace howbig {

/// Adds those of the machine's file and then the order's. Where one disagrees with a fact that is
/// already known, both stay, with a warning.
void add_declarations(Snapshot& snapshot, const Order& order);

}  // namespace howbig
