#include "app/search_loop.hpp"

#include <cmath>

#include "report/summary.hpp"

namespace howbig {
namespace {

Result search(Session& session, const Problem& problem) {
  std::vector<Trial> trials = as_trials(session.record().probes);
  for (;;) {
    Decision decision = decide(problem, trials);
    if (decision.next) {
      const auto obstacle = session.measure(decision);
      if (!obstacle) {
        trials.push_back(*as_trial(session.record().probes.back()));
        continue;
      }
      decision.status = Status::unfinished;
      decision.reason = *obstacle;
      decision.next.reset();
    }
    return summarise(session.record(), decision);
  }
}

Result forecast(Session& session, const Problem& problem) {
  for (;;) {
    const Decision decision = scout(problem, as_trials(session.record().probes),
                                    session.seconds_left().value_or(HUGE_VAL));
    if (!decision.next || session.measure(decision)) {
      return summarise_forecast(session.record(), problem);
    }
  }
}

}  // namespace

Result drive(Session& session) {
  const Record& record = session.record();
  if (record.result && record.result->is_final()) return *record.result;
  const Problem problem = record.problem();
  return session.conclude(record.header.kind == kForecast ? forecast(session, problem)
                                                          : search(session, problem));
}

}  // namespace howbig
