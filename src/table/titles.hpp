// What a column's title says about it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace howbig {

/// The roles of a column, beside the resources and metrics that budgets name.
inline const std::string kSizeRole = "size";
inline const std::string kOutcomeRole = "outcome";

/// In lower case and without punctuation.
std::string squeezed(std::string_view title);
/// Whether it has one of these words. "peakRSS (kB)" has peak, rss and kb.
bool has_word(std::string_view title, const Strings& words);

bool is_timed(std::string_view role);

/// Whether the title is one of the role's usual names, perhaps with a unit. A lower rank wins.
std::optional<std::size_t> rank_as(const std::string& role, std::string_view title);
/// Whether a title of the author's own making, such as attn_time_ms, could be of this role.
bool hints_at(const std::string& role, std::string_view title);
/// Whether it is of something else, whatever its unit: a rate, a spread, a limit or a date.
bool rules_out(const std::string& role, std::string_view title);
/// In seconds or bytes.
std::optional<double> unit_in(const std::string& role, std::string_view title);
/// ops/s, items_per_second.
bool is_rate(std::string_view title);
/// "time_min" is as likely a minimum as minutes, unlike "time (min)".
bool ends_in_unclear_min(std::string_view title);
bool is_exit_status(std::string_view title);

/// What a column that has no role is likely to hold.
enum class Purpose { program, setting, counter, seed, remark, statistic, unknown };
Purpose purpose_of(std::string_view title);

}  // namespace howbig
