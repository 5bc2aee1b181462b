// Runs one process tree under limits.
#pragma once

#include "base/signals.hpp"
#include "supervisor/channel.hpp"

namespace howbig {

/// The caller must be a child subreaper with no other children, and has none on return. Progress
/// goes to `howbig`, whose hanging up cancels the run. Throws UserError if the launch fails.
Measurement watch(const Task& task, const Channel& howbig, Signals& signals);

}  // namespace howbig
