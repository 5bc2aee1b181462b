// An order as it was typed, which is how a record keeps it.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/text.hpp"

namespace howbig {

/// Options as they were typed. A flag that was given has one empty value.
using Settings = std::map<std::string, Strings, std::less<>>;

struct Request {
  Strings command{};
  Settings settings{};
  std::string directory{};  ///< What relative paths start from.

  Strings values_of(std::string_view option) const {
    const auto found = settings.find(option);
    return found != settings.end() ? found->second : Strings();
  }
};

}  // namespace howbig
