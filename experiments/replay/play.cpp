#include "play.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "dice.hpp"
#include "plan/decide.hpp"

namespace howbig::replay {
namespace {

// Judged by the curve and not by the trials, which may hold an accident.
bool is_right(const Case& c, const Problem& problem, const Decision& verdict) {
  const bool broke = verdict.status == Status::failed;
  if (!verdict.largest || (verdict.status != Status::found && !broke)) return false;
  const Size low = *verdict.largest;
  const Size high = broke ? verdict.failed_at.value() : verdict.over.value();
  const double width = std::max(1.0, problem.tolerance * static_cast<double>(low));
  if (high <= low || static_cast<double>(high - low) > width) return false;
  if (c.quirk == Quirk::wraps) return broke && low <= c.bound && high > c.bound;
  return c.run(low, -kWildest).fit == Fit::fits &&
         c.run(high, kWildest).fit == (broke ? Fit::failed : Fit::over);
}

bool is_in_a_dip(const Case& c, const Decision& verdict) {
  if (verdict.status != Status::found || c.run(*verdict.over).fit != Fit::fits) return false;
  return c.share_of_budget(c.run(*verdict.over)) < c.share_of_budget(c.run(*verdict.largest));
}

}  // namespace

Searcher planned(const planner::Tuning& tuning) {
  return [tuning](const Problem& problem, const Trials& trials) {
    return planner::decide(problem, trials, tuning);
  };
}

Trial draw(const Case& c, Size n, const Trials& before) {
  Dice dice(fmt::format("{}/{}/{}", c.name, n, std::ranges::count(before, n, &Trial::n)));
  return c.run(n, std::clamp(dice.normal(), -kWildest, kWildest));
}

Problem with_guess(const Case& c, double factor) {
  Problem problem = c.problem();
  problem.start = std::llround(factor * static_cast<double>(c.bound));
  return problem;
}

Problem with_hints(const Case& c, const Case& earlier) {
  Problem problem = c.problem();
  problem.hints = play(earlier, secant, earlier.problem()).trials;
  return problem;
}

Played judged(const Case& c, const Problem& problem, Trials trials, const Decision& verdict,
              double seconds, Size highest) {
  return {c.name,
          problem,
          std::move(trials),
          verdict,
          seconds / c.floor(),
          static_cast<double>(highest) / static_cast<double>(c.bound + 1),
          is_right(c, problem, verdict),
          is_in_a_dip(c, verdict)};
}

Played play(const Case& c, const Searcher& searcher, const Problem& problem, Trials trials) {
  Decision decision = searcher(problem, trials);
  while (decision.next && trials.size() < kMostProbes) {
    trials.push_back(draw(c, *decision.next, trials));
    decision = searcher(problem, trials);
  }
  double seconds = 0;
  for (const Trial& trial : trials) seconds += trial.used.at(resource::kTime);
  const Size highest = std::ranges::max(trials, {}, &Trial::n).n;
  return judged(c, problem, std::move(trials), decision, seconds, highest);
}

Played spoil(const Case& c, const Searcher& searcher, const Played& played, std::size_t place,
             Fit accident) {
  Trials trials = played.trials;
  trials.resize(place + 1);
  Trial& spoilt = trials.back();
  spoilt.fit = accident;
  if (accident == Fit::over) {
    spoilt.limited_by = c.bytes ? resource::kMemory : resource::kTime;
    spoilt.used[spoilt.limited_by] = c.bytes ? c.memory_limit : c.time_limit;
  }
  return play(c, searcher, played.problem, std::move(trials));
}

}  // namespace howbig::replay
