// An order as it was typed, which is how a record keeps it.
#pragma once

#include <functional>
#include <string>

#include "order/options.hpp"
#include "order/splice.hpp"

namespace howbig {

struct Request {
  Strings command{};
  Settings settings{};
  std::string directory{};  ///< What relative paths start from.

  /// The command's words, and the options in which placeholders pass something to the target.
  Strings texts_for_target() const;
};

/// An option's value after `edit`, which is told whether it has a shell script before it.
std::string edit_value(std::string_view option, const std::string& value,
                       const std::function<std::string(const std::string&, Syntax)>& edit);

/// How two requests differ as orders, a phrase each: "--time: 5s -> 10s". Spelling (60s or 1m),
/// incidental options and the directory are no difference.
Strings order_differences(const Request& before, const Request& after);

/// The same request for a tree of files that has moved.
Request relocated(Request request, const std::string& old_root, const std::string& new_root);

/// The command as a person would type it.
std::string format_command(const Strings& command);

}  // namespace howbig
