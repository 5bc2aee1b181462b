// An order as it was typed, which is how a record keeps it.
#pragma once

#include <string>

#include "order/options.hpp"

namespace howbig {

struct Request {
  Strings command{};
  Settings settings{};
  std::string directory{};  ///< What relative paths start from.
};

/// How two requests differ as orders, a phrase each: "--time: 5s -> 10s". Spelling (60s or 1m),
/// incidental options and the directory are no difference.
Strings order_differences(const Request& before, const Request& after);

/// The same request for a tree of files that has moved.
Request relocated(Request request, const std::string& old_root, const std::string& new_root);

/// The command as a person would type it.
std::string format_command(const Strings& command);

}  // namespace howbig
