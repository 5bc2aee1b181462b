#pragma once

#include "cli/command.hpp"

namespace howbig {

inline constexpr std::string_view kPitch =
    "find the largest size at which a program fits a time or memory budget";

std::string overview_help();
std::string command_help(const Command& command);

/// Each exit status with its meaning.
const std::vector<Strings>& exit_statuses();

}  // namespace howbig
