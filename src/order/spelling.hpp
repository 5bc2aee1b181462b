// Orders as they were typed: comparing, moving and showing them.
#pragma once

#include <functional>

#include "order/options.hpp"
#include "order/splice.hpp"

namespace howbig {

/// How two requests differ as orders, a phrase each: "--time: 5s -> 10s". Spelling (60s or 1m),
/// incidental options and the directory are no difference.
Strings order_differences(const Request& before, const Request& after);

using Edit = std::function<std::string(const std::string& text, Syntax syntax)>;

/// An option's value after `edit`, which is told whether it has a shell script before it.
std::string edited(const Option& option, const std::string& value, const Edit& edit);
/// The same for the command, and for every option that holds free text.
Request edited(Request request, const Edit& edit);
/// Without the options for which `unwanted` holds.
Request without(Request request, const std::function<bool(const Option&)>& unwanted);

/// The same request for a tree of files that has moved.
Request relocated(Request request, const std::string& old_root, const std::string& new_root);

/// The command as a person would type it.
std::string format_command(const Strings& command);

}  // namespace howbig
