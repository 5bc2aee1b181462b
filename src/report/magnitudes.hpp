// Times and amounts of memory, legible at any magnitude.
#pragma once

#include <optional>
#include <string>

namespace howbig {

struct Unit {
  std::string name;
  double size = 1;  ///< In seconds or bytes.
};

/// For a column, by its largest value: seconds and MiB, unless even that one is tiny in them.
Unit time_unit(double most_seconds);
Unit memory_unit(double most_bytes);

/// "12.4", or "12.4 ± 0.3" with a spread. Far from 1, both have an exponent.
std::string legible(double value, int digits, std::optional<double> spread = {});

}  // namespace howbig
