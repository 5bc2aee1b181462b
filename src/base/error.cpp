#include "base/error.hpp"

namespace howbig {

const char* UserError::what() const noexcept {
  const auto label = [](const std::string& text) { return text.empty() ? "" : text + ": "; };
  if (place.column > 0) {  // In a TOML file, an option is a key.
    message_ = fmt::format("{}:{}:{}: {}", place.file, place.line, place.column, label(option));
  } else {
    message_ = label(option.empty() ? "" : "--" + option) + label(place.file) +
               label(place.line > 0 ? fmt::format("line {}", place.line) : "");
  }
  return message_.append(problem).c_str();
}

}  // namespace howbig
