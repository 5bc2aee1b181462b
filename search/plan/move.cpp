#include "plan/move.hpp"

namespace howbig::planner {
namespace {

struct Wording {
  const char* text;
  bool routine = false;
};

Wording wording(Reason reason) {
  constexpr bool kRoutine = true;
  // clang-format off
  switch (reason) {
    case Reason::smallest:       return {"the smallest size", kRoutine};
    case Reason::trend:          return {"following the trend", kRoutine};
    case Reason::stepping:       return {"stepping", kRoutine};
    case Reason::doubling:       return {"doubling", kRoutine};
    case Reason::bisecting:      return {"bisecting", kRoutine};
    case Reason::lengthening:    return {"lengthening the stride", kRoutine};
    case Reason::scouting:       return {"scouting", kRoutine};
    case Reason::sampling:       return {"a fresh instance", kRoutine};
    case Reason::guess:          return {"the guess"};
    case Reason::comparing:      return {"comparing with the earlier search"};
    case Reason::earlier_proof:  return {"an end of the earlier proof"};
    case Reason::rehearsal:      return {"looking for a step in the cost, at a small size"};
    case Reason::step:           return {"where the cost should take its next step"};
    case Reason::detour:         return {"going round a failure"};
    case Reason::majority:       return {"seeking a majority"};
    case Reason::check_overrun:  return {"checking an unforeseen overrun"};
    case Reason::check_failure:  return {"checking a failure"};
    case Reason::check_collapse: return {"checking a collapse"};
    case Reason::check_peak:     return {"checking the cost before a collapse"};
    case Reason::check_pass:     return {"checking a pass that cost next to nothing"};
    case Reason::check_wrap:     return {"checking that the size does not wrap round"};
    case Reason::check_alone:    return {"again, with the machine to itself"};
    case Reason::all_fit:        return {"every size fits, up to the largest there is: "
                                         "does the target use it?"};
    case Reason::no_fall:        return {"the chance to fit has not been seen to fall so low"};
    case Reason::no_time:        return {"no larger size would end in the time left"};
  }
  // clang-format on
  return {""};
}

void set(Decision& decision, Status status, std::optional<Size> next, Reason reason) {
  decision.status = status;
  decision.next = next;
  decision.reason = wording(reason).text;
  decision.routine = wording(reason).routine;
}

}  // namespace

void propose(Decision& decision, Move move, const Amounts& predicted) {
  const auto [text, routine] = wording(move.reason);
  decision.run.push_back({move.n, text, predicted, routine});
  if (decision.run.size() > 1) return;
  set(decision, Status::searching, move.n, move.reason);
  decision.predicted = predicted;
}

bool is_routine(Move move) { return wording(move.reason).routine; }

void give_up(Decision& decision, Reason reason) {
  set(decision, Status::unfinished, {}, reason);
  decision.run.clear();
}

}  // namespace howbig::planner
