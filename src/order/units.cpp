#include "order/units.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"

namespace howbig {
namespace {

constexpr std::string_view kDigits = "0123456789";

struct Quantity {
  double number;
  std::string_view unit;
};

// Takes a number and the unit after it off the front of the text.
std::optional<Quantity> take_quantity(std::string_view& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || !std::isfinite(number) || std::signbit(number)) return {};
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  const std::size_t next = std::min(text.find_first_of(".0123456789"), text.size());
  const Quantity quantity{number, trim(text.substr(0, next))};
  text.remove_prefix(next);
  return quantity;
}

std::string three_digits(double value) {
  return value >= 99.95 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

}  // namespace

std::optional<double> seconds_in_unit(std::string_view unit) {
  static const Amounts kUnits{{"ns", 1e-9},       {"us", 1e-6},       {"µs", 1e-6},
                              {"μs", 1e-6},       {"ms", 1e-3},       {"s", 1},
                              {"sec", 1},         {"secs", 1},        {"second", 1},
                              {"seconds", 1},     {"m", 60},          {"min", 60},
                              {"mins", 60},       {"minute", 60},     {"minutes", 60},
                              {"h", 3600},        {"hour", 3600},     {"hours", 3600},
                              {"d", 86400},       {"day", 86400},     {"days", 86400},
                              {"msec", 1e-3},     {"millis", 1e-3},   {"milliseconds", 1e-3},
                              {"usec", 1e-6},     {"micros", 1e-6},   {"microseconds", 1e-6},
                              {"nsec", 1e-9},     {"nanos", 1e-9},    {"nanoseconds", 1e-9},
                              {"msecs", 1e-3},    {"usecs", 1e-6},    {"nsecs", 1e-9},
                              {"millisec", 1e-3}, {"microsec", 1e-6}, {"nanosec", 1e-9},
                              {"hr", 3600},       {"hrs", 3600}};
  const auto found = kUnits.find(lower(unit));
  return found != kUnits.end() ? std::optional(found->second) : std::nullopt;
}

double decimal(double amount) { return to_number(fmt::format("{:.15g}", amount)).value_or(amount); }

std::optional<double> seconds_per_unit(std::string_view resource) {
  if (!is_duration(resource)) return {};
  for (const std::string_view word : split(resource, "_.-")) {
    // In a name, "min" is as often a minimum, and a lone letter a variable.
    const bool clear = word == "s" || (word.size() > 1 && word != "min");
    if (clear && seconds_in_unit(word)) return seconds_in_unit(word);
  }
  for (const char* unit : {"milliseconds", "microseconds", "nanoseconds", "seconds"}) {
    if (lower(resource).ends_with(unit)) return seconds_in_unit(unit);
  }
  if (resource == resource::kCpu || resource.ends_with(resource::kTime)) return 1;
  return {};
}

std::optional<double> bytes_in_unit(std::string_view unit) {
  const std::string name = lower(unit);
  if (name == "b" || name == "byte" || name == "bytes") return 1;
  static const Amounts kSpelledOut{
      {"kbytes", 1024}, {"kilobytes", 1e3}, {"megabytes", 1e6}, {"gigabytes", 1e9}};
  if (const auto found = kSpelledOut.find(name); found != kSpelledOut.end()) return found->second;
  const std::size_t prefix = name.empty() ? name.npos : std::string_view("kmgtp").find(name[0]);
  if (prefix == name.npos) return {};
  const std::string_view rest = std::string_view(name).substr(1);
  const auto power = static_cast<double>(prefix + 1);
  if (rest.empty() || rest == "i" || rest == "ib") return std::pow(1024, power);
  return rest == "b" ? std::optional(std::pow(1000, power)) : std::nullopt;
}

double parse_duration(std::string_view text) {
  std::string_view rest = trim(text);
  if (const auto plain = to_number(rest); plain && *plain >= 0) return *plain;
  double seconds = 0;
  double larger_unit = HUGE_VAL;
  do {
    const auto part = take_quantity(rest);
    const auto unit = part ? seconds_in_unit(part->unit) : std::nullopt;
    if (!unit || *unit >= larger_unit || !std::isfinite(seconds + part->number * *unit)) {
      refuse("'{}' is not a duration; write it like 90s, 200ms, 10m or 1h30m", text);
    }
    seconds += part->number * *unit;
    larger_unit = *unit;
  } while (!rest.empty());
  return decimal(seconds);
}

double parse_bytes(std::string_view text) {
  std::string_view rest = trim(text);
  const auto quantity = take_quantity(rest);
  if (quantity && quantity->unit.empty() && rest.empty()) {
    refuse("'{0}' needs a unit, such as {0}MiB, {0}GiB or {0}B", trim(text));
  }
  const auto unit = quantity && rest.empty() ? bytes_in_unit(quantity->unit) : std::nullopt;
  if (!unit || !std::isfinite(quantity->number * *unit)) {
    refuse("'{}' is not an amount of memory; write it like 512MiB, 4GiB or 4GB", text);
  }
  return std::floor(quantity->number * *unit);
}

double parse_share(std::string_view text) {
  const std::string_view bare = trim(text);
  const bool percent = bare.ends_with('%');
  const auto number = to_number(trim(bare.substr(0, bare.size() - (percent ? 1 : 0))));
  if (!number || *number < 0 || (percent ? *number > 100 : *number >= 1)) {
    refuse("'{}' is not a share; write it like 5% or 0.05", text);
  }
  return percent ? *number / 100 : *number;
}

// Shifts the decimal point in the text, since a double would round sizes above 2^53.
Size parse_size(std::string_view text) {
  const std::string bare = lower(trim(text));
  const std::size_t e = bare.find('e');
  std::string digits = bare.substr(0, e);
  std::optional<std::int64_t> exponent = 0;
  if (e != bare.npos) exponent = to_integer(bare.substr(e + (bare[e + 1] == '+' ? 2 : 1)));
  if (exponent && *exponent >= 0 && *exponent < 20) {
    if (const std::size_t point = digits.find('.'); point != digits.npos) {
      digits.erase(point, 1);
      *exponent -= static_cast<std::int64_t>(digits.size() - point);
    }
    for (; *exponent < 0 && digits.size() > 1 && digits.ends_with('0'); ++*exponent) {
      digits.pop_back();
    }
    if (*exponent >= 0 && !digits.empty() && digits.find_first_not_of(kDigits) == digits.npos) {
      const auto size = to_integer(digits.append(static_cast<std::size_t>(*exponent), '0'));
      if (size) return *size;
    }
  }
  refuse("'{}' is not a whole number from 0 to 2^63-1; write it like 1000000 or 1e6", text);
}

std::vector<int> parse_cpu_list(std::string_view text) {
  constexpr std::int64_t kMostCpus = 8192;
  std::set<int> cpus;
  for (const std::string_view range : split(text, ", ")) {
    const std::size_t dash = range.find('-');
    const auto first = to_integer(range.substr(0, dash));
    const auto last = dash == range.npos ? first : to_integer(range.substr(dash + 1));
    if (!first || !last || *last < *first || *last >= kMostCpus) {
      cpus.clear();
      break;
    }
    for (auto cpu = *first; cpu <= *last; ++cpu) cpus.insert(static_cast<int>(cpu));
  }
  if (cpus.empty()) refuse("'{}' is not a list of CPUs; write it like 2 or 0-3,8", text);
  return {cpus.begin(), cpus.end()};
}

std::string format_duration(double seconds) {
  if (seconds == 0) return "0 s";
  if (seconds < 0.9995) return three_digits(seconds * 1000) + " ms";
  if (seconds < 120) return three_digits(seconds) + " s";
  if (seconds < 7200) return three_digits(seconds / 60) + " min";
  return seconds < 3 * 86400 ? three_digits(seconds / 3600) + " h"
                             : fmt::format("{:.3g} d", seconds / 86400);
}

std::string format_bytes(double bytes) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return three_digits(bytes) + " " + kUnits[unit];
}

std::string format_cpu_list(const std::vector<int>& cpus) {
  Strings ranges;
  for (auto first = cpus.begin(); first != cpus.end();) {
    auto last = std::adjacent_find(first, cpus.end(), [](int a, int b) { return b != a + 1; });
    if (last == cpus.end()) --last;
    ranges.push_back(first == last ? fmt::to_string(*first) : fmt::format("{}-{}", *first, *last));
    first = last + 1;
  }
  return join(ranges, ",");
}

std::string format_amount(std::string_view resource, double amount) {
  if (const auto unit = seconds_per_unit(resource)) return format_duration(amount * *unit);
  if (is_bytes(resource)) return format_bytes(amount);
  const bool whole = amount == std::floor(amount) && std::abs(amount) < 1e15;
  return whole ? fmt::format("{:.0f}", amount) : fmt::format("{:.4g}", amount);
}

std::string format_budget(const Amounts& budget) {
  Strings parts;
  for (const auto& [resource, limit] : budget) {
    parts.insert(resource == resource::kTime ? parts.begin() : parts.end(),
                 resource + " " + format_amount(resource, limit));
  }
  return join(parts, ", ");
}

}  // namespace howbig
