// What a column's title says about it.
#pragma once

#include "base/text.hpp"
#include "howbig/search.hpp"

namespace howbig {

/// The roles of a column, beside the resources and metrics that budgets name.
inline const std::string kSizeRole = "size";
inline const std::string kOutcomeRole = "outcome";
inline const Strings kResources{resource::kTime, resource::kCpu, resource::kMemory,
                                resource::kGpuMemory};

/// "peakRSS (kB)" has peak, rss and kb.
Strings words_of(std::string_view title);
/// In lower case and without punctuation.
std::string squeezed(std::string_view title);
bool has_word(std::string_view title, const Strings& words);

bool is_timed(std::string_view role);

/// Whether the title is one of the role's usual names, perhaps with a unit. A lower rank wins.
std::optional<std::size_t> rank_as(const std::string& role, std::string_view title);
/// Whether a title of the author's own making, such as attn_time_ms, could be of this role.
bool hints_at(const std::string& role, std::string_view title);
/// Whether it is of something else, whatever its unit: a rate, a spread, a limit or a date.
bool rules_out(const std::string& role, std::string_view title);
bool could_measure(std::string_view title);
/// In seconds or bytes, with any factor: 1000 for "time (1000 s)".
std::optional<double> unit_in(const std::string& role, std::string_view title);
/// The seconds in the last field of (mm:ss) or (h:mm).
std::optional<double> clock_field(std::string_view title);
/// Whether it has text that unit_in() does not understand, and that may change the unit.
bool hides_scale(const std::string& role, std::string_view title);
/// ops/s, items_per_second.
bool is_rate(std::string_view title);
/// "time_min" is as likely a minimum as minutes, unlike "time (min)".
bool ends_in_unclear_min(std::string_view title);

/// "--column gpu-memory=TITLE"
std::string column_option(const std::string& role, std::string_view title);
/// The same, with a likely unit if the title gives none.
std::string option_with_unit(const std::string& role, const std::string& title);

/// What a column that has no role is likely to hold.
enum class Purpose { program, setting, counter, seed, remark, statistic, unknown };
Purpose purpose_of(std::string_view title);

}  // namespace howbig
