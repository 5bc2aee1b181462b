// How text, marks and lines are said to gnuplot. Lengths are in points.
#pragma once

#include "plot/chart.hpp"

namespace howbig {

inline constexpr double kFontSize = 7;
inline constexpr const char* kInk = "rgb '#333333'";

/// A string that stays text, if it is drawn `noenhanced`.
std::string literal(std::string_view text);
/// Generous, as the font is whichever the machine has for Helvetica.
double points_of_text(std::string_view text);
std::string shortened(std::string_view text, double points);

std::string colour_pen(std::size_t style);
std::string line_pen(std::size_t style);
std::string point_pen(std::size_t style);
std::string faint_pen(std::size_t style);
/// What is drawn over a point: "proof" or "failed".
std::string overlay_pen(std::string_view name);
/// The head of "at least".
std::string arrow_pen();

}  // namespace howbig
