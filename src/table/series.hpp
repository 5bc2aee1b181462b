// Tells the runs of different programs or settings from repeats of one.
#pragma once

#include <vector>

#include "table/runs.hpp"

namespace howbig {

inline constexpr std::size_t kMostSeries = 1000;

struct Label {
  std::string title;
  std::string value;
};

struct RunGroup {
  std::vector<Label> labels{};  ///< As few as tell it from the others.
  std::vector<TableRun> runs{};
};

/// At least one group, in the order of their first rows. Throws UserError if they are too many.
std::vector<RunGroup> split_series(std::vector<TableRun> runs, const Sheet& sheet,
                                   const Columns& columns, const Amounts& budget);

}  // namespace howbig
