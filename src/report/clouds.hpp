// The median and the middle half of a cost that is random.
#pragma once

#include "plot/chart.hpp"

namespace howbig {

/// Adds a line and a band through runs of neighbouring sizes. An overrun's cost is infinite, and is
/// drawn at `ceiling`; the line ends where the median is one.
void summarise_cloud(Curve& curve, Path runs, double ceiling);

}  // namespace howbig
