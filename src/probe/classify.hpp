// Decides what a run means.
#pragma once

#include "order/order.hpp"
#include "probe/output.hpp"
#include "record/probe.hpp"
#include "supervisor/protocol.hpp"

namespace howbig {

/// Sets the probe's outcome, with the rule and the line that decided it.
void classify(Probe& probe, const Order& order, const Measurement& measurement,
              const Findings& findings);

/// Does the same for a run of --prepare, unless it succeeded. Returns whether it did.
bool classify_preparation(Probe& probe, const Measurement& measurement);

/// A stopped process does not show who stopped it. If the run that replaces it has one too, it is
/// taken to be the target's own habit.
class StoppingHabit {
 public:
  bool excuses(const Measurement& measured) {
    known_ = known_ || (suspected_ && measured.partly_stopped);
    suspected_ = measured.partly_stopped && measured.stopped_by != StopCause::paused;
    return known_ || !measured.partly_stopped;
  }

 private:
  bool suspected_ = false;
  bool known_ = false;
};

}  // namespace howbig
