// The holder: a process that takes all of a GPU's free memory but a budget.
//
// It is a process of its own so that the driver takes the memory back however howbig ends.
#pragma once

#include <string_view>

namespace howbig {

/// The argument that makes the howbig executable call hold_gpu().
inline constexpr std::string_view kHolderArgument = "--hold-gpu";
/// Tells it that no probe is running. It leaves unless it soon hears of another.
inline constexpr const char* kRest = "rest";

/// Of the first visible device. Each message on its standard input is the bytes to leave free, and
/// is answered with those that are, or else with what went wrong.
int hold_gpu();

}  // namespace howbig
