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
  all_fit,
  no_time,
};

struct Move {
  Size n;
  Reason reason;
};

/// Makes the decision one to run the move's size.
void propose(Decision& decision, Move move);

/// Makes the decision one to end without a verdict.
void give_up(Decision& decision, Reason reason);

}  // namespace howbig::planner
