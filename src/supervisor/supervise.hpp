// The supervisor: a second, small process that launches and watches one task after another.
//
// It is a process of its own so that it can kill the tree when howbig is killed, and a fresh one
// because the kernel counts the launcher's size in the peak memory of whatever it launches.
#pragma once

#include <string_view>

namespace howbig {

/// The argument that makes the howbig executable call supervise().
inline constexpr std::string_view kSupervisorArgument = "--supervise";
/// Not "howbig", so that `pkill howbig` leaves it to clean up.
inline constexpr const char* kSupervisorName = "hb-supervisor";

/// Answers the Channel on its standard input, until howbig hangs up or a run is cancelled.
int supervise();

}  // namespace howbig
