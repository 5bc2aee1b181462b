// One chart of a figure, as a part of a gnuplot script. Lengths are in points.
#pragma once

#include "plot/chart.hpp"

namespace howbig {

/// From the sheet's top left corner.
struct Box {
  double left;
  double top;
  double right;
  double bottom;
};

/// What the chart's title, ticks and labels take on each side of its points.
Box margins_of(const Chart& chart);

/// `box` is for the points. The label below is left out if the margin has no room for it.
std::string panel_script(const Chart& chart, const Box& box, const Box& margins, const Spot& sheet);

}  // namespace howbig
