#include "plan/repeat.hpp"

#include <algorithm>

#include "belief/foresight.hpp"
#include "plan/retrace.hpp"
#include "proof/doubt.hpp"

namespace howbig::planner {
namespace {

bool is_foreseen(const Knowledge& known) {
  const Evidence& evidence = known.evidence;
  const Tuning& tuning = known.tuning;
  const Trial& overrun = *evidence.at(*evidence.over).overrun;
  const Trial* pass = evidence.largest ? evidence.at(*evidence.largest).pass : nullptr;
  if (tuning.uses(Rule::trust_cpu) && pass != nullptr && was_held_up(overrun, *pass)) return false;
  if (repeats_earlier_proof(known)) return true;
  if (tuning.uses(Rule::trust_cpu) && kept_busy(overrun)) return true;
  // A table may say only that a size was over budget. Nothing foresees a program's own cap.
  return pass != nullptr && std::ranges::any_of(known.problem.budget, [&](const auto& limit) {
           return (overrun.limited_by.empty() || overrun.limited_by == limit.first) &&
                  foresees_overrun(known, limit.first);
         });
}

std::optional<Move> repeat_failure(const Knowledge& known) {
  const Evidence& evidence = known.evidence;
  const Size n = evidence.failures.front();
  const Standing& edge = evidence.at(n);
  // A collapse is as much the peak's doing as the fall's.
  if (edge.collapsed && evidence.largest && evidence.at(*evidence.largest).passes.size() < 2) {
    return Move{*evidence.largest, Reason::check_peak};
  }
  if (is_confirmed(known.problem, edge)) return {};
  return Move{n, edge.collapsed ? Reason::check_collapse : Reason::check_failure};
}

// A program's own cap comes where it likes, so below one a cheap pass is no surprise.
bool doubts_pass(const Knowledge& known) {
  const Standing& standing = known.evidence.at(*known.evidence.largest);
  const std::string& cause = known.evidence.at(*known.evidence.over).overrun->limited_by;
  return known.problem.budget.contains(cause) && standing.pass->used.contains(cause) &&
         is_lone_cheap_pass(known.problem, standing) &&
         standing.overruns_since_pass + standing.failures < 2;
}

// The smallest size, one that has grown, and 2^32: a climb has run them all on its way.
std::optional<Move> check_wrap(const Knowledge& known) {
  const Tuning::Shape& shape = known.tuning.shape;
  const Sizes& sizes = known.problem.sizes;
  const auto is_telling = [&](Size n) { return n >= shape.telling && n < shape.wrap; };
  if (!(known.evidence.largest > shape.wrap) || sizes.first() >= shape.overflow ||
      (known.problem.same_program &&
       std::ranges::any_of(known.problem.hints, is_telling, &Trial::n))) {
    return {};
  }
  const auto tried = known.evidence.by_size.lower_bound(shape.telling)->first;
  for (const Size n :
       {sizes.first(), is_telling(tried) ? tried : sizes.round_down(shape.overflow - 1),
        sizes.round_up(shape.wrap)}) {
    if (!known.evidence.tried(n)) return Move{n, Reason::check_wrap};
  }
  return {};
}

}  // namespace

std::optional<Move> repeat_stall(const Knowledge& known) {
  const Evidence& evidence = known.evidence;
  if (!known.tuning.uses(Rule::trust_cpu) || !evidence.over ||
      std::ranges::count(evidence.history, Fit::over, &Trial::fit) > 1) {
    return {};
  }
  const Standing& ceiling = evidence.at(*evidence.over);
  if (ceiling.runs() > 1 || ceiling.crowded ||
      !was_held_up(*ceiling.overrun, *evidence.at(*evidence.largest).pass)) {
    return {};
  }
  return Move{*evidence.over, Reason::check_overrun};
}

std::optional<Move> repeat_before(const Knowledge& known, Status verdict) {
  const Evidence& evidence = known.evidence;
  const bool repeats = known.tuning.uses(Rule::repeat_accident);
  if (evidence.largest && evidence.at(*evidence.largest).crowded) {
    return Move{*evidence.largest, Reason::check_alone};
  }
  if (evidence.largest && !evidence.at(*evidence.largest).settled) {
    return Move{*evidence.largest, Reason::majority};
  }
  const auto miss = verdict == Status::failed ? evidence.failures.front() : evidence.over;
  if (miss && evidence.at(*miss).crowded) return Move{*miss, Reason::check_alone};
  if (verdict == Status::failed && repeats) {
    if (const auto again = repeat_failure(known)) return again;
  }
  if (const auto move = known.tuning.uses(Rule::check_wrap) ? check_wrap(known) : std::nullopt) {
    return move;
  }
  if (!evidence.over) return {};
  if (repeats && verdict == Status::found && doubts_pass(known) && !repeats_earlier_proof(known)) {
    return Move{*evidence.largest, Reason::check_pass};
  }
  const Standing& ceiling = evidence.at(*evidence.over);
  if (!ceiling.settled && verdict != Status::failed) return Move{*evidence.over, Reason::majority};
  if (!repeats || is_confirmed(known.problem, ceiling) || is_foreseen(known)) return {};
  return Move{*evidence.over, Reason::check_overrun};
}

}  // namespace howbig::planner
