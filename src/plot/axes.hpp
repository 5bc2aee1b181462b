// Scales, ranges and ticks that suit the values.
#pragma once

#include "plot/chart.hpp"

namespace howbig {

/// Keeps the axis logarithmic or linear, unless the other shows far more of the values apart.
void choose_scale(Axis& axis, const std::vector<double>& values);

/// Sets the range to that of the values, which must be some, with a margin of this share.
void span(Axis& axis, const std::vector<double>& values, double margin);

/// Round values within the range: three or more if it has them, and few enough for a small panel.
void add_ticks(Axis& axis, bool is_across);

/// What an axis has for its labels, all in one unit.
struct TickRoom {
  double length;
  double gap;
  double (*width_of)(const Tick&) = nullptr;  ///< For labels that stand side by side.
};

bool are_apart(const Axis& axis, const std::vector<Tick>& ticks, const TickRoom& room);

/// For an axis across: has ticks at just these values, if they are far enough apart.
void try_ticks(Axis& axis, const std::vector<double>& values);

/// "0.02", "2e-5", or all the digits of a whole number
std::string tick_label(double value);

}  // namespace howbig
