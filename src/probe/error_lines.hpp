// Tells a line that reports an error from one that only speaks of it, by the line's shape.
#pragma once

#include <string_view>

namespace howbig {

/// Words that name an error, within their line.
struct Mention {
  std::string_view line;
  std::string_view words;
  bool is_name = false;  ///< Of an exception or a status code, which prose seldom holds.
  bool after_usage = false;
  bool after_traceback = false;
  bool ends_stream = false;
};

enum class Gravity {
  talk,     ///< Help, advice, source code, a setting, a warning, or trouble that was overcome.
  setback,  ///< Logged as an error, though the program may well have gone on.
  error,
  fatal,  ///< What a runtime prints as it ends a program or a thread, or a program as it gives up.
};

Gravity gravity_of(const Mention& mention);

}  // namespace howbig
