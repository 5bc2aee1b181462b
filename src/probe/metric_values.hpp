// Reads a metric's value, as programs print numbers in any locale.
#pragma once

#include <optional>
#include <string_view>

#include "base/text.hpp"

namespace howbig {

/// A number if the text can only mean one, and otherwise the text. "3,4" may as well be a list,
/// unless a number is expected.
Scalar metric_value(std::string_view text, bool expect_number);

struct TwoReadings {
  double as_decimal;
  double as_grouped;
};

/// What a text such as "1,234" may mean.
std::optional<TwoReadings> two_readings(std::string_view text);

}  // namespace howbig
