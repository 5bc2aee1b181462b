#include "order/options.hpp"

#include <algorithm>

namespace howbig {

std::pair<std::string, std::string> parse_pair(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == text.npos) refuse("'{}' is not of the form NAME=VALUE", text);
  return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

const Option* find_option(const Options& options, std::string_view name) {
  const auto found = std::ranges::find(options, name, &Option::name);
  return found != options.end() ? &*found : nullptr;
}

}  // namespace howbig
