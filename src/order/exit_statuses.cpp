#include "order/exit_statuses.hpp"

#include "base/error.hpp"
#include "base/signals.hpp"
#include "base/text.hpp"

namespace howbig {

std::set<int> parse_statuses(std::string_view text) {
  std::set<int> statuses;
  for (const std::string_view item : split(text, ", ")) {
    const auto signal = signal_named(item);
    const auto status = signal ? 128 + *signal : to_integer(item).value_or(-1);
    if (status < 0 || status > 255) {
      refuse("'{}' is not an exit status from 0 to 255, or a signal such as SIGABRT", item);
    }
    statuses.insert(static_cast<int>(status));
  }
  if (statuses.empty()) refuse("give a list of exit statuses, such as 10,20");
  return statuses;
}

}  // namespace howbig
