// The messages with which well-known programs give up, and a fast way to find them.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "probe/probe.hpp"

namespace howbig {

struct Signature {
  enum class Counts {
    always,        ///< Specific enough to be believed even on exit 0.
    as_a_line,     ///< The same, but only as the whole line.
    when_failing,  ///< Harmless logs say such things too, so only with a failing status.
  };
  std::string_view text;
  Counts counts;
  Outcome outcome;
  std::string_view limited_by;
};

/// The most specific first.
const std::vector<Signature>& signatures();

/// What starts a line in which a target reports on itself.
inline constexpr std::string_view kReportMark = "howbig:";

/// Calls `visit` with each line that may hold a signature or kReportMark, and few others.
void for_each_suspect_line(std::string_view lines,
                           const std::function<void(std::string_view)>& visit);

bool shows(const Signature& signature, std::string_view line);

}  // namespace howbig
