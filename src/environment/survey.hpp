// Takes the snapshot for an order, and checks what the order asks of it.
#pragma once

#include "environment/devices.hpp"
#include "environment/facts.hpp"
#include "order/order.hpp"

namespace howbig {

/// Without `run_describers`, none of the order's own commands is executed.
Snapshot survey(const Order& order, const Devices& devices, bool run_describers = true);

/// Throws UserError if a --require does not hold, and adds a warning for each --warn-unless.
void verify(Snapshot& snapshot, const Policy& policy);

}  // namespace howbig
