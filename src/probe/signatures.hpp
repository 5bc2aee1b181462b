// The messages with which well-known programs give up.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "probe/word_search.hpp"

namespace howbig {

/// What one line says about a run.
enum class Sign {
  aborted,         ///< A verifier met a bound that was compiled into it.
  cut_short,       ///< It left part of its search out.
  counterexample,  ///< It found an answer, which needs no complete search.
  no_answer,
  died_of_memory,  ///< To be believed even on exit 0, which a pipe or a thread may cause.
  memory_error,    ///< Harmless logs say such things too, so only with a failing status.
  memory_warning,  ///< The same, and only if nothing else explains the failure.
  traceback,
  usage,
};

struct SignatureLine {
  Sign sign;
  bool on_gpu = false;

  friend bool operator<(SignatureLine a, SignatureLine b) {
    return std::pair(a.sign, a.on_gpu) < std::pair(b.sign, b.on_gpu);
  }
};

/// What starts a line in which a target reports on itself.
inline constexpr std::string_view kReportMark = "howbig:";

/// Finds each line that may hold a signature or kReportMark, and few others.
const WordSearch& suspect_lines();

/// Reads one stream's suspect lines in order, as some change what later ones mean.
class SignatureReader {
 public:
  /// A line that repeats the last one says nothing new, unless it is read again as the stream's
  /// end.
  std::optional<SignatureLine> read(const WordSearch::Hit& hit, bool ends_stream = false);

 private:
  std::string previous_;
  bool after_usage_ = false;
  bool after_traceback_ = false;
};

}  // namespace howbig
