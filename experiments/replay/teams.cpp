#include "teams.hpp"

#include <algorithm>
#include <set>

#include "plan/decide.hpp"
#include "scale.hpp"

namespace howbig::replay {

TeamSearcher planned_together(const planner::Tuning& tuning) {
  return [tuning](const Problem& problem, const Trials& trials, const Team& team) {
    return planner::decide(problem, trials, tuning, team);
  };
}

Decision sections(const Problem& problem, const Trials& trials, const Team& team) {
  Size low = problem.sizes.first() - 1;
  std::optional<Size> high;
  for (const Trial& trial : trials) low = trial.fit == Fit::fits ? std::max(low, trial.n) : low;
  for (const Trial& trial : trials) {
    if (trial.n > low) high = std::min(high.value_or(trial.n), trial.n);
  }
  if (high && *high <= planner::reach(problem, low)) {
    return {.status = Status::found, .largest = low, .over = high};
  }
  std::set<Size> edges{low};
  for (const Running& run : team.running) {
    if (run.n > low && run.n < high.value_or(kLargestSize)) edges.insert(run.n);
  }
  while (std::ssize(edges) <= team.workers) {
    const Size top = *edges.rbegin();
    std::pair<Size, Size> widest{high.value_or(0) - top, top};
    for (auto edge = edges.begin(); *edge != top; ++edge) {
      widest = std::max(widest, {*std::next(edge) - *edge, *edge});
    }
    const Size doubled =
        std::max(top < problem.sizes.first() ? 0 : planner::times(top, 2), top + 1);
    if (!edges.insert(high ? widest.second + widest.first / 2 : doubled).second) break;
  }
  Decision decision;
  for (auto edge = std::next(edges.begin()); edge != edges.end(); ++edge) {
    decision.run.push_back({*edge});
  }
  return decision;
}

TeamPlayed play_together(const Case& c, const TeamSearcher& searcher, const Problem& problem,
                         int workers) {
  struct Flight {
    double began;
    Trial trial;
    double ends() const { return began + trial.used.at(resource::kTime); }
  };
  std::vector<Flight> flights;
  Trials trials;
  double now = 0;
  double machine = 0;
  Size highest = 0;
  for (;;) {
    Team team{workers};
    for (const Flight& flight : flights) {
      team.running.push_back({flight.trial.n, now - flight.began});
    }
    const Decision decision = searcher(problem, trials, team);
    if (decision.run.empty() || trials.size() >= kMostProbes) {
      return {judged(c, problem, std::move(trials), decision, now, highest), machine / c.floor()};
    }
    std::vector<Flight> wanted;
    for (const Errand& errand : decision.run) {
      const auto kept =
          std::ranges::find(flights, errand.n, [](auto& flight) { return flight.trial.n; });
      wanted.push_back(kept != flights.end() ? *kept : Flight{now, draw(c, errand.n, trials)});
      highest = std::max(highest, errand.n);
    }
    flights = std::move(wanted);
    const auto first = std::ranges::min_element(flights, {}, &Flight::ends);
    machine += static_cast<double>(flights.size()) * (first->ends() - now);
    now = first->ends();
    trials.push_back(first->trial);
    flights.erase(first);
  }
}

}  // namespace howbig::replay
