// What people write in a cell instead of a plain number.
#pragma once

#include <optional>
#include <string>

#include "record/probe.hpp"

namespace howbig {

/// ok, TO, OOM, "timed out" and the like.
std::optional<Outcome> outcome_in(std::string_view cell);
/// Empty, a dash, N/A and the like.
bool is_blank(std::string_view cell);
/// true, yes, 1 and their opposites.
std::optional<bool> truth_in(std::string_view cell);
/// A line drawn across a table: ---, |:--|--:| or +===+.
bool is_rule(std::string_view text);
bool has_digit(std::string_view text);

/// The 1.5 of "1.5 ± 0.1" or "~1.5", with the unit that follows either.
std::string central_value(std::string_view cell);
/// "ms" of "ms/op" or "(ms)".
std::string_view bare_unit(std::string_view text);
bool is_unit(std::string_view text);
/// A number, perhaps with a unit.
bool is_quantity(std::string_view cell);
bool has_time_unit(std::string_view cell);
bool has_memory_unit(std::string_view cell);

/// H:MM:SS, or M:SS.ss as time(1) prints it. Throws UserError at a bare 1:30, unless the seconds in
/// its last field are known.
double clock_time(const std::string& text, std::optional<double> last_field);
/// 1000, 1e3, 2^10, 1k or 4KiB. Throws UserError.
Size size_in(std::string_view text);

}  // namespace howbig
