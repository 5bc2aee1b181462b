// Records get published, so secrets are kept out of them.
#pragma once

#include <string>
#include <string_view>

#include "record/request.hpp"

namespace howbig {

bool looks_secret(std::string_view variable_name);

/// Hides the values of inherited variables that look secret, credentials in URLs, and what follows
/// a flag such as --password.
std::string redact(std::string text);

/// The same for an order, which must run again: a variable's value becomes {secret:NAME}, and any
/// other secret {secret}.
std::string conceal(const std::string& text);
Request conceal(Request request);

/// Puts back the values of the variables that are set now.
Request reveal(Request request);
/// A mark that is left in it: kLostSecret if there is one, or else a {secret:NAME}.
std::optional<std::string> mark_left(const Request& request);

inline constexpr std::string_view kLostSecret = "{secret}";

}  // namespace howbig
