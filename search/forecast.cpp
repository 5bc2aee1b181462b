// Estimates of a bound that is too expensive to prove.
#include <algorithm>

#include "belief.hpp"
#include "lookahead.hpp"
#include "scale.hpp"

namespace howbig {
namespace {

using namespace planner;

// Real curves change their law out of sight more often than the readings in sight suggest, so the
// 90% interval is taken a little further out in the belief's tails than 5% and 95%.
constexpr double kTail = 0.04;
// Less growth than this above start-up may be noise.
constexpr double kLeastRise = 1.6;

// A scouting run must be this likely to end in the time left, since a run cut short teaches little.
constexpr double kChanceToFinish = 0.85;
// Each run may take this many times the last, until the next would be the final one.
constexpr double kScoutingStep = 4;
constexpr double kBlindStep = 1.5;

}  // namespace

std::optional<Forecast> forecast(const Problem& problem, const std::vector<Trial>& trials) {
  const Evidence evidence = weigh(problem, trials);
  if (!evidence.largest || !evidence.failures.empty()) return {};
  const Size largest = *evidence.largest;
  if (largest == problem.sizes.last() && problem.sizes.capped()) {
    return Forecast{largest, largest, largest};
  }
  const Belief belief(problem, evidence, evidence.over);
  if (!evidence.over && Trend(evidence, belief.limited_by()).rise() < kLeastRise) return {};

  const Size most = evidence.over ? *evidence.over - 1 : kLargestSize;
  const auto at = [&](double chance, double noises) {
    const Size n = size_at(belief.quantile(chance) + noises * belief.jitter());
    return problem.sizes.round_down(std::clamp(n, largest, most));
  };
  return Forecast{at(0.5, 0), at(kTail, -2), at(1 - kTail, 2), belief.limited_by()};
}

Decision scout(const Problem& problem, const std::vector<Trial>& trials, double seconds_left) {
  Decision decision = decide(problem, trials);
  const Evidence evidence = weigh(problem, trials);
  const Trend time(evidence, "time");
  if (!decision.next || time.empty() || !evidence.failures.empty()) return decision;

  const Size low = *evidence.largest;
  const double left = seconds_left - evidence.at(low).pass->setup_seconds;
  const double last = time.predict(position(low));
  Size n = low;
  if (left > last) {
    const double step = kScoutingStep * last;
    const double furthest = time.crossing(left, 1).quantile(1 - kChanceToFinish);
    const bool final_run = step * (1 + kScoutingStep / 2) > left;
    const double x = final_run ? furthest : time.crossing(step, 1).quantile(0.5);
    n = std::max(size_at(x), problem.sizes.after(low));
    n = problem.sizes.round_down(std::min({n, size_at(furthest), *decision.next}));
    // While growth is hidden the trend is only a fear, and nothing is lost by going on.
    if (time.rise() < kLeastRise && !evidence.over) {
      n = std::max(problem.sizes.round_down(std::max(n, times(low, kBlindStep))),
                   problem.sizes.after(low));
    }
  }
  if (n <= low) {
    decision.status = Status::unfinished;
    decision.next.reset();
    decision.reason = "no larger size would end in the time left";
  } else if (n != decision.next) {
    decision.next = n;
    decision.reason = "scouting";
    decision.predicted = {{"time", time.predict(position(n))}};
  }
  return decision;
}

}  // namespace howbig
