// The runs that inform a forecast: a climb that ends just within the time left.
#include <algorithm>
#include <cmath>

#include "belief/knowledge.hpp"
#include "plan/decide.hpp"
#include "plan/move.hpp"
#include "scale.hpp"

namespace howbig {
namespace planner {
namespace {

// No further than `planned`, which is where a search would go. The largest pass if time is up.
Size next_to_scout(const Knowledge& known, Size planned, double seconds_left) {
  const Tuning::Forecasts& tuning = known.tuning.forecasts;
  const Sizes& sizes = known.problem.sizes;
  const Trend& time = known.trend(resource::kTime);
  const Size low = *known.evidence.largest;
  const double left = seconds_left - known.evidence.at(low).pass->setup_seconds;
  const double last = time.predict(position(low));
  if (!(left > last)) return low;

  const double step = tuning.step * last;
  const double furthest = time.crossing(left).quantile(1 - tuning.chance_to_finish);
  const bool final_run = step * (1 + tuning.step / 2) > left;
  const double x = final_run ? furthest : time.crossing(step).quantile(0.5);
  const Size wanted = std::min(std::max(size_at(x), sizes.after(low)), planned);
  // On a tread, a crossing that is far away is so vague that it may seem to have been passed.
  const bool is_vague =
      !final_run && size_at(furthest) <= low &&
      (std::isinf(left) || time.chance_under(position(wanted), left) >= tuning.chance_to_finish);
  const Size n = is_vague ? wanted : std::min(wanted, size_at(furthest));
  if (time.rise() >= tuning.least_rise || known.evidence.over) return sizes.round_down(n);
  // While growth is hidden the trend is only a fear, and nothing is lost by going on.
  return sizes.round_down(std::max({n, times(low, tuning.blind_step), sizes.after(low)}));
}

}  // namespace
}  // namespace planner

Decision scout(const Problem& problem, const std::vector<Trial>& trials, double seconds_left) {
  using namespace planner;
  // A rehearsal is no part of a climb, and a forecast makes no use of the step that it finds.
  Tuning tuning = kTuning;
  tuning.switched_off.set(static_cast<std::size_t>(planner::Rule::rehearse));
  Decision decision = planner::decide(problem, trials, tuning);
  const Knowledge known(problem, trials, tuning);
  const Trend& time = known.trend(resource::kTime);
  if (!decision.next || time.empty() || !known.evidence.failures.empty()) return decision;

  const Size n = next_to_scout(known, *decision.next, seconds_left);
  if (n <= known.evidence.largest) {
    give_up(decision, Reason::no_time);
  } else if (n != decision.next) {
    decision.run.clear();
    propose(decision, {n, Reason::scouting}, {{resource::kTime, time.predict(position(n))}});
  }
  return decision;
}

}  // namespace howbig
