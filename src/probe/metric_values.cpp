#include "probe/metric_values.hpp"

#include "order/pattern.hpp"

namespace howbig {
namespace {

std::string without_commas(std::string_view text, bool expect_number) {
  static const Pattern kGrouped(R"(^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$)");
  static const Pattern kDecimal(R"(^-?(\d+|[1-9]\d{0,2}(\.\d{3})+),\d+([eE][-+]?\d+)?$)");
  std::string plain(text);
  if (!text.contains(",") || two_readings(text)) return plain;
  if (kGrouped.matches(text)) return replace_all(plain, ",", "");
  if (!expect_number || !kDecimal.matches(text)) return plain;
  return replace_all(replace_all(plain, ".", ""), ",", ".");
}

}  // namespace

// A count too long for 64 bits stays text.
Scalar metric_value(std::string_view text, bool expect_number) {
  std::string plain = without_commas(text, expect_number);
  if (const auto integer = to_integer(plain)) return *integer;
  const auto number = to_number(plain);
  if (number && plain.find_first_of(".eE") != plain.npos) return *number;
  return plain;
}

std::optional<TwoReadings> two_readings(std::string_view text) {
  static const Pattern kAmbiguous(R"(^-?[1-9]\d{0,2},\d{3}$)");
  const auto grouped = to_number(replace_all(std::string(text), ",", ""));
  if (!grouped || !kAmbiguous.matches(text)) return {};
  return TwoReadings{*grouped / 1000, *grouped};
}

}  // namespace howbig
