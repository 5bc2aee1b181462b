// Fits a chart's axes round its points, and finds a place for those that have no height.
#pragma once

#include "plot/chart.hpp"

namespace howbig {

struct Framing {
  std::string strip_label{};
  std::optional<double> limit{};  ///< The strip starts here, if that is near enough.
  bool is_overrun = false;  ///< Some point went over that limit, which is then shown however far.
  bool strip_is_below = false;
  bool starts_at_zero = true;  ///< If the heights are too alike for a logarithmic axis.
  bool keeps_x_scale = false;
  bool keeps_every_x = false;  ///< Even of a point in the strip that is far beyond the others.
};

/// The chart must have a point.
void frame(Chart& chart, const Framing& framing);

}  // namespace howbig
