// Decides what a run means.
#pragma once

#include "order/order.hpp"
#include "probe/output.hpp"
#include "record/probe.hpp"
#include "supervisor/watch.hpp"

namespace howbig {

/// Sets the probe's outcome, with the rule and the line that decided it.
void classify(Probe& probe, const Order& order, const Measurement& measurement,
              const Findings& findings);

/// Does the same for a run of --prepare, unless it succeeded. Returns whether it did.
bool classify_preparation(Probe& probe, const Measurement& measurement);

}  // namespace howbig
