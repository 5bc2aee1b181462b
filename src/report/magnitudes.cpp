#include "report/magnitudes.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "typeset/digits.hpp"

namespace howbig {
namespace {

bool needs_exponent(int place) { return place < -4 || place >= 9; }

// Rounded to the digit of 10^last, and written in the manner of a number that leads at 10^lead.
std::string to_place(double value, int last, int lead) {
  if (needs_exponent(lead)) {
    return fmt::format("{:.{}f}e{}", value / std::pow(10, lead), std::max(lead - last, 0), lead);
  }
  const double step = std::pow(10, last);
  return fmt::format("{:.{}f}", last > 0 ? step * std::round(value / step) : value,
                     std::max(-last, 0));
}

// Of the value once it is rounded, as 9.996 becomes 10.0.
int rounded_lead(double value, int digits) {
  return leading_place(value * (1 + 0.5 * std::pow(10, -digits)));
}

}  // namespace

Unit time_unit(double most_seconds) {
  if (most_seconds <= 0 || most_seconds >= 1e-3) return {"s", 1};
  return most_seconds >= 1e-6 ? Unit{"µs", 1e-6} : Unit{"ns", 1e-9};
}

Unit memory_unit(double most_bytes) {
  if (most_bytes <= 0 || most_bytes >= 1 << 20) return {"MiB", 1 << 20};
  return most_bytes >= 1 << 10 ? Unit{"KiB", 1 << 10} : Unit{"bytes", 1};
}

std::string legible(double value, int digits) {
  if (value == 0) return "0";
  const int lead = rounded_lead(value, digits);
  const int last = lead + 1 - digits;
  return to_place(value, needs_exponent(lead) ? last : std::min(last, 0), lead);
}

Spread with_spread(double middle, double least, double most, int digits) {
  constexpr double kWide = 0.2;
  const double half = (most - least) / 2;
  if (half == 0) return {legible(middle, digits), ""};
  if (half > kWide * std::abs(middle)) {
    return {legible(middle, 2), fmt::format("({}–{})", legible(least, 2), legible(most, 2))};
  }
  const int lead = rounded_lead(middle, digits);
  const int last = std::clamp(rounded_lead(half, 1), lead + 1 - digits, lead - 1);
  const bool shows = half > std::pow(10, last) / 2;
  return {to_place(middle, last, lead), shows ? "± " + to_place(half, last, lead) : ""};
}

Size step_of(Size doubt) {
  Size step = 1;
  while (step <= doubt / 10) step *= 10;
  return step;
}

std::string size_text(Size n, Size step) {
  constexpr std::size_t kMostDigits = 7;
  std::string digits = std::to_string(n);
  const std::size_t length = digits.size();
  if (step == 1 || length <= kMostDigits) return digits;
  digits = std::to_string(n / step);
  if (digits.size() > 1) digits.insert(1, ".");
  return fmt::format("{}e{}", digits, length - 1);
}

}  // namespace howbig
