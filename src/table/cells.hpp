// What people write in a cell instead of a plain number.
#pragma once

#include <optional>
#include <string>

#include "probe/probe.hpp"

namespace howbig {

/// ok, TO, OOM, "timed out" and the like.
std::optional<Outcome> outcome_in(std::string_view cell);
/// Empty, a dash, N/A and the like.
bool is_blank(std::string_view cell);
/// H:MM:SS, or M:SS.ss as time(1) prints it. Throws UserError at a bare 1:30, which could be
/// either.
double clock_time(const std::string& text);

}  // namespace howbig
