#pragma once

#include <poll.h>

#include <ctime>
#include <span>
#include <string>

namespace howbig {

/// Seconds on a clock; by default the one that stands still while the machine is suspended.
double now(clockid_t clock = CLOCK_MONOTONIC);

/// The present moment in UTC, to the millisecond: 2027-01-02T06:24:43.120Z.
std::string timestamp();

/// Sleeps until one of the descriptors is ready or the time has passed.
void wait_for(std::span<pollfd> descriptors, double seconds);

}  // namespace howbig
