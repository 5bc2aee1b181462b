// Enums that have a name in files and messages. One lists them once, in the order of its values:
//   constexpr auto names_of(Colour) { return std::array{"red", "green"}; }
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace howbig {

template <class Enum>
concept Named = requires(Enum value) { names_of(value); };

template <Named Enum>
std::string name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

template <Named Enum>
std::optional<Enum> named(std::string_view name) {
  for (std::size_t i = 0; const std::string_view candidate : names_of(Enum())) {
    if (candidate == name) return static_cast<Enum>(i);
    ++i;
  }
  return {};
}

}  // namespace howbig
