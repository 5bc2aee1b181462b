// Numbers that are legible at any magnitude, and have only the digits that are known.
#pragma once

#include <string>

#include "howbig/search.hpp"

namespace howbig {

struct Unit {
  std::string name;
  double size = 1;  ///< In seconds or bytes.
};

/// For a column, by its largest value: seconds and MiB, unless even that one is tiny in them.
Unit time_unit(double most_seconds);
Unit memory_unit(double most_bytes);

/// "12.4". Whole digits are all kept, but far from 1 there is an exponent: "3.1e-6"
std::string legible(double value, int digits);

struct Spread {
  std::string middle;
  std::string spread;  ///< "± 0.3" or, where that would mislead, "(0.1–0.9)"; or empty.
};

/// With from two digits to `digits`, as the range supports.
Spread with_spread(double middle, double least, double most, int digits);

/// The power of ten whose digit is the first that a doubt of this much can change.
Size step_of(Size doubt);
/// A multiple of the step; a long one has an exponent.
std::string size_text(Size n, Size step);

}  // namespace howbig
