// Records get published, so secrets are kept out of them.
#pragma once

#include <string>
#include <string_view>

namespace howbig {

bool looks_secret(std::string_view variable_name);

/// Hides the values of inherited variables that look secret, and credentials in URLs.
std::string redact(std::string text);

}  // namespace howbig
