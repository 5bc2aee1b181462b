// Quantities as people write and read them. The parsers throw UserError.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "record/resources.hpp"

namespace howbig {

/// 90, 1.5s, 200ms, 1h30m, 2d; in seconds.
double parse_duration(std::string_view text);
/// 4GiB, 4G (both 2^30), 4GB (10^9), 512B. A bare number is refused.
double parse_bytes(std::string_view text);
/// 5% or 0.05, as a share between 0 and 1.
double parse_share(std::string_view text);
/// 1000000 or 1e6, exactly.
Size parse_size(std::string_view text);
/// 0-3,8
std::vector<int> parse_cpu_list(std::string_view text);

std::optional<double> seconds_in_unit(std::string_view unit);
/// Drops the error of multiplying by a unit, so that 700 ms is 0.7 s and fits in it.
double decimal(double amount);
/// The seconds in one unit of a resource, if it is a duration whose name says its unit.
std::optional<double> seconds_per_unit(std::string_view resource);
std::optional<double> bytes_in_unit(std::string_view unit);

std::string format_duration(double seconds);
std::string format_bytes(double bytes);
std::string format_cpu_list(const std::vector<int>& cpus);
/// In the unit that suits the resource.
std::string format_amount(std::string_view resource, double amount);
/// "time 5 s, memory 1 GiB"
std::string format_budget(const Amounts& budget);

}  // namespace howbig
