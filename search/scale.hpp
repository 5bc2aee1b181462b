// Sizes on the logarithmic axis where the planner reasons, and the width of a proof.
#pragma once

#include <algorithm>
#include <cmath>

#include "howbig/search.hpp"

namespace howbig::planner {

/// Size 0 sits one doubling below size 1.
inline double position(Size n) { return std::log(std::max(static_cast<double>(n), 0.5)); }

inline Size saturate(long double n) {
  if (n >= static_cast<long double>(kLargestSize)) return kLargestSize;
  return n > 0 ? static_cast<Size>(n) : 0;
}

/// The largest size at or below a position. The nudge undoes the rounding in exp(log(n)).
inline Size size_at(double x) { return saturate(std::exp(x) * (1 + 1e-14)); }

inline Size times(Size n, double factor) { return saturate(static_cast<long double>(n) * factor); }

inline Size divided(Size n, double by) { return saturate(static_cast<long double>(n) / by); }

/// The largest size whose overrun, with a pass at n, completes a proof.
inline Size reach(const Problem& problem, Size n) {
  // In double precision, as someone who checks the proof would compute it.
  const Size width = std::max<Size>(1, saturate(static_cast<double>(n) * problem.tolerance));
  const Size furthest = n > kLargestSize - width ? kLargestSize : n + width;
  return std::max(problem.sizes.round_down(furthest), problem.sizes.after(n));
}

/// The smallest size whose pass, with an overrun at n, completes a proof.
inline Size reach_back(const Problem& problem, Size n) {
  const Sizes& sizes = problem.sizes;
  Size back = sizes.round_up(times(n, 1 / (1 + problem.tolerance)));
  if (reach(problem, back) < n) back = sizes.after(back);
  return std::min(back, sizes.round_down(n - 1));
}

}  // namespace howbig::planner
