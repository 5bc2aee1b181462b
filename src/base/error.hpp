// The two exceptions that howbig expects. Any other is a fault of ours.
#pragma once

#include <cerrno>
#include <cstring>
#include <exception>
#include <string>

#include <fmt/format.h>

namespace howbig {

/// As much as is known of where in a file something stands. Lines and columns count from 1.
struct Place {
  std::string file{};
  std::size_t line = 0;
  std::size_t column = 0;
};

/// The user's to fix, and `problem` says how.
class UserError : public std::exception {
 public:
  explicit UserError(std::string problem, Place place = {}, std::string option = {})
      : problem(std::move(problem)), place(std::move(place)), option(std::move(option)) {}

  /// All three, for a person.
  const char* what() const noexcept override;

  std::string problem;
  Place place;
  std::string option;  ///< Without its dashes.

 private:
  mutable std::string message_;
};

/// A signal asked howbig to stop, and the record is complete.
struct Stopped {
  int signal;
  std::string record{};  ///< The folder to resume, unless that is for a parent process to say.
};

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> problem, Args&&... args) {
  throw UserError(fmt::format(problem, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void refuse_at(const Place& place, fmt::format_string<Args...> problem,
                            Args&&... args) {
  throw UserError(fmt::format(problem, std::forward<Args>(args)...), place);
}

template <class... Args>
[[noreturn]] void refuse_option(std::string_view option, fmt::format_string<Args...> problem,
                                Args&&... args) {
  throw UserError(fmt::format(problem, std::forward<Args>(args)...), {}, std::string(option));
}

/// As refuse(), followed by the description of errno.
template <class... Args>
[[noreturn]] void refuse_errno(fmt::format_string<Args...> problem, Args&&... args) {
  const std::string cause = std::strerror(errno);
  throw UserError(fmt::format(problem, std::forward<Args>(args)...) + ": " + cause);
}

template <class Work, class Amend>
auto amending_errors(Work&& work, Amend amend) {
  try {
    return work();
  } catch (UserError& error) {
    amend(error);
    throw;
  }
}

/// These run `work`, and tell any UserError that it throws its place, its option or its context.
template <class Work>
auto at_place(const Place& place, Work&& work) {
  return amending_errors(work, [&](UserError& error) {
    if (!error.place.file.empty()) return;
    error.place =
        error.place.line == 0 ? place : Place{place.file, error.place.line, error.place.column};
  });
}

template <class Work>
auto about(std::string_view option, Work&& work) {
  return amending_errors(work, [&](UserError& error) { error.option = option; });
}

template <class Work>
auto within(std::string_view context, Work&& work) {
  return amending_errors(work, [&](UserError& error) {
    error.problem = fmt::format("{}: {}", context, error.problem);
  });
}

}  // namespace howbig
