// The random numbers that futures are drawn with. They are the same at every decision, so the same
// trials always give the same answer.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace howbig::planner {

struct Luck {
  static constexpr std::size_t kKnots = 6;
  static constexpr std::size_t kRuns = 9;

  /// Between 0 and 1. Those of the first few futures, however few, cover that range evenly.
  struct Pick {
    double explanation, bound;
  };
  std::array<Pick, 2> picks;  ///< Limits take turns at them.
  double work;                ///< Likewise.

  /// In standard deviations.
  std::array<double, kKnots> of_knots;
  std::array<double, kRuns> of_runs;

  /// For a run of that size among others, in standard deviations.
  double of_size(std::int64_t n) const;

  /// Of the future with that number.
  static Luck of(std::size_t number);
};

}  // namespace howbig::planner
