// How a tool did on a model's files, as competitions count it.
#pragma once

#include "report/figures.hpp"

namespace howbig {

struct Score {
  int files = 0;
  int solved = 0;  ///< Most of their runs passed.
  int over = 0;
  int failed = 0;
  int not_run = 0;
  /// The mean time, with twice the limit for a file that was not solved. Only once all have run.
  std::optional<double> par2{};
};

Score score_of(const FileRuns& files, const Amounts& budget);

/// The time that a budget limits: wall time, unless it has only CPU time.
const char* limited_time(const Amounts& budget);

}  // namespace howbig
