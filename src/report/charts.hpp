// The plots of a report. Each is left out where it would have no point.
#pragma once

#include "plot/chart.hpp"
#include "report/columns.hpp"

namespace howbig {

/// For one model: each resource that matters, or each that was chosen, against size. Every overrun
/// and failure is on one of them.
std::vector<Chart> growth_charts(const Figures& figures, const std::vector<const Series*>& model,
                                 const ColumnChoice& columns);
/// For each number that is varied, the bound against it.
std::vector<Chart> frontier_charts(const Figures& figures);
/// For each model with files, the first tool's times against each other tool's.
std::vector<Chart> scatter_charts(const Figures& figures);
/// How many instances each tool solves within a given time.
std::vector<Chart> cactus_charts(const Figures& figures);
/// Frontiers, scatter plots, and the growth of the models that are on no frontier.
std::vector<Chart> main_charts(const Figures& figures, const ColumnChoice& columns);

/// What Mark::at_least means on a cost.
inline constexpr const char* kBestRun = "best run; no median";

/// A tool's curve without its points, but with what a reader of the plot alone must be told.
Curve blank_curve(const Figures& figures, const Series& series);

}  // namespace howbig
