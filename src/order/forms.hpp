// The forms of value that several options have in common.
#pragma once

#include "order/options.hpp"
#include "order/units.hpp"

namespace howbig::form {

template <class T>
T construct(std::string_view text) {
  return T(std::string(text));
}

template <auto kParse>
auto above_zero(std::string_view text) {
  const auto value = kParse(text);
  if (value <= 0) refuse("it must be above 0");
  return value;
}

inline Strings items(std::string_view text) {
  Strings found;
  for (const std::string_view item : split(text, ",")) found.emplace_back(trim(item));
  return found;
}

template <Named Enum>
Form<Enum> choice() {
  static constexpr auto kNames = names_of(Enum());
  static const std::string kLabel = fmt::to_string(fmt::join(kNames, "|"));
  const auto parse = [](std::string_view text) {
    const auto value = named<Enum>(text);
    if (!value) refuse("'{}' is not one of {}", text, fmt::join(kNames, ", "));
    return *value;
  };
  return {Shape::choice, kLabel, parse, kNames};
}

inline constexpr Form<bool> kFlag{Shape::flag, "", [](std::string_view) { return true; }};
inline constexpr Form<double> kDuration{Shape::quantity, "DURATION", above_zero<parse_duration>};
inline constexpr Form<double> kShare{Shape::quantity, "SHARE", parse_share};
inline constexpr Form<Size> kSize{Shape::quantity, "N", parse_size};
inline constexpr Form<Size> kCount{Shape::quantity, "N", above_zero<parse_size>};
inline constexpr Form<Strings> kList{Shape::list, "LIST", items};
inline constexpr Form<std::string> kFile{Shape::path, "FILE", construct<std::string>};
inline constexpr Form<std::string> kFolder = kFile.labelled("DIR");
inline constexpr Form<std::string> kScript{Shape::script, "CMD", construct<std::string>};
inline constexpr Form<std::string> kValue{Shape::text, "NAME=VALUE", construct<std::string>};

}  // namespace howbig::form
