// Where a number's digits stand.
#pragma once

#include <cmath>

namespace howbig {

/// The power of ten of its first digit: 2 for 345, -2 for 0.05, and 0 for 0.
inline int leading_place(double value) {
  return value != 0 ? static_cast<int>(std::floor(std::log10(std::abs(value)))) : 0;
}

}  // namespace howbig
