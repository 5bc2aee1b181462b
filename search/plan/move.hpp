// A size to run, and why.
#pragma once

#include "howbig/search.hpp"

namespace howbig::planner {

enum class Reason {
  smallest,
  trend,
  stepping,
  doubling,
  bisecting,
  lengthening,
  scouting,
  sampling,
  guess,
  comparing,
  earlier_proof,
  rehearsal,
  step,
  detour,
  majority,
  check_overrun,
  check_failure,
  check_collapse,
  check_peak,
  check_pass,
  check_wrap,
  check_alone,
  all_fit,
  no_fall,
  no_time,
};

struct Move {
  Size n;
  Reason reason;
  std::optional<Size> then{};  ///< The size that will follow, if this one fits as expected.
};

/// Adds the move's size to what the decision runs.
void propose(Decision& decision, Move move, const Amounts& predicted);

/// Whether it merely narrows the bracket, as other sizes might.
bool is_routine(Move move);

/// Makes the decision one to end without a verdict.
void give_up(Decision& decision, Reason reason);

}  // namespace howbig::planner
