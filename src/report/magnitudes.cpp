#include "report/magnitudes.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace howbig {

Unit time_unit(double most_seconds) {
  if (most_seconds <= 0 || most_seconds >= 1e-3) return {"s", 1};
  return most_seconds >= 1e-6 ? Unit{"µs", 1e-6} : Unit{"ns", 1e-9};
}

Unit memory_unit(double most_bytes) {
  if (most_bytes <= 0 || most_bytes >= 1 << 20) return {"MiB", 1 << 20};
  return most_bytes >= 1 << 10 ? Unit{"KiB", 1 << 10} : Unit{"bytes", 1};
}

std::string legible(double value, int digits, std::optional<double> spread) {
  const int power =
      value > 0 && std::isfinite(value) ? static_cast<int>(std::floor(std::log10(value))) : 0;
  if (power < -4 || power >= 9) {
    return fmt::format("{:.{}e}", value, digits - 1) +
           (spread ? fmt::format(" ± {:.1e}", *spread) : "");
  }
  const int decimals = value > 0 ? std::max(digits - 1 - power, 0) : 0;
  return fmt::format("{:.{}f}", value, decimals) +
         (spread ? fmt::format(" ± {:.{}f}", *spread, decimals) : "");
}

}  // namespace howbig
