// A UserError is the user's to fix, and its message says how. Any other exception is our fault.
#pragma once

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <string>

#include <fmt/format.h>

namespace howbig {

class UserError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw UserError(fmt::format(message, std::forward<Args>(args)...));
}

/// As refuse(), followed by the description of errno.
template <class... Args>
[[noreturn]] void refuse_errno(fmt::format_string<Args...> message, Args&&... args) {
  const std::string cause = std::strerror(errno);
  throw UserError(fmt::format(message, std::forward<Args>(args)...) + ": " + cause);
}

/// Runs `work`, and puts `where` in front of any UserError that it throws.
template <class Work>
auto within(std::string_view where, Work&& work) {
  try {
    return work();
  } catch (const UserError& error) {
    refuse("{}: {}", where, error.what());
  }
}

}  // namespace howbig
