// Whether two runs of one size computed the same thing.
#pragma once

#include "record/probe.hpp"

namespace howbig {

struct ChecksumComparison {
  Strings equal;
  Strings different;
  bool only_timings = false;  ///< Standard output is among the different, but only by such lines.

  /// "stdout differs (only in ...)"; empty if nothing differs.
  std::string complaint() const;
};

/// Standard output counts unless lines of it were chosen, or other checksums exist and it differs
/// only by timings.
ChecksumComparison compare_checksums(const Probe& a, const Probe& b);

}  // namespace howbig
