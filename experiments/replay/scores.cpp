#include "scores.hpp"

#include <algorithm>
#include <cmath>

#include "in_parallel.hpp"

namespace howbig::replay {
namespace {

double percentile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.at(static_cast<std::size_t>(std::ceil(share * static_cast<double>(values.size()))) -
                   1);
}

bool can_have(Quirk quirk, const Case& c) {
  if (quirk == Quirk::wraps) return c.bound > Size{1} << 33;
  return quirk != Quirk::invalid_start || c.bound > c.first + 4;
}

std::optional<Forecast> scouted(const Case& c) {
  const Problem problem = c.problem();
  Trials trials;
  double left = c.time_limit / 10;
  while (const auto n = scout(problem, trials, left).next) {
    const Trial trial = draw(c, *n, trials);
    left -= trial.used.at(resource::kTime);
    if (left < 0) break;  // It was stopped, and says nothing.
    trials.push_back(trial);
  }
  return forecast(problem, trials);
}

}  // namespace

Score score(const Searches& searches) {
  Score score;
  std::vector<double> costs;
  const auto count = static_cast<double>(searches.size());
  for (const Played& played : searches) {
    costs.push_back(played.cost);
    score.cost += std::log(played.cost) / count;
    score.probes += static_cast<double>(played.trials.size()) / count;
    score.most_probes = std::max(score.most_probes, played.trials.size());
    score.overshoot = std::max(score.overshoot, played.overshoot);
    score.right.add(played.right);
  }
  score.cost = std::exp(score.cost);
  score.percentile_95 = percentile(costs, 0.95);
  score.worst = percentile(costs, 1);
  return score;
}

Searches unaided(const Cases& cases, const Searcher& searcher) {
  return in_parallel(cases.size(),
                     [&](std::size_t i) { return play(cases[i], searcher, cases[i].problem()); });
}

Searches guessing(const Cases& cases, const Searcher& searcher, double factor) {
  return in_parallel(cases.size(), [&](std::size_t i) {
    return play(cases[i], searcher, with_guess(cases[i], factor));
  });
}

Searches hinted(const Cases& cases, const Searcher& searcher, const Searches& plain) {
  return in_parallel(cases.size(), [&](std::size_t i) {
    Case again = cases[i];
    again.name += "/again";
    Problem problem = again.problem();
    problem.hints = plain[i].trials;
    problem.same_program = true;
    return play(again, searcher, problem);
  });
}

Searches following(const Cases& cases, const Searcher& searcher, Relation relation) {
  return in_parallel(cases.size(), [&](std::size_t i) {
    return play(cases[i], searcher, with_hints(cases[i], relative(relation, cases[i], cases)));
  });
}

Searches frontiers(const Cases& cases, const Searcher& searcher) {
  constexpr int kValues = 10;
  const auto trace = [&](std::size_t i) {
    Searches searches;
    for (int value = 1; value <= kValues; ++value) {
      const Case c = at_value(value, cases[i]);
      Problem problem = c.problem();
      if (!searches.empty()) problem.hints = searches.back().trials;
      searches.push_back(play(c, searcher, problem));
    }
    return searches;
  };
  Searches all;
  for (const Searches& some : in_parallel(cases.size(), trace)) {
    all.append_range(some);
  }
  return all;
}

Searches quirky(const Cases& cases, const Searcher& searcher, Quirk quirk) {
  Cases odd = only(cases, [&](const Case& c) { return can_have(quirk, c); });
  for (Case& c : odd) c = with(quirk, c);
  return unaided(odd, searcher);
}

Searches one_accident(const Cases& cases, const Searcher& searcher, const Searches& plain,
                      Fit accident) {
  Searches searches = in_parallel(cases.size(), [&](std::size_t i) {
    const Trials& trials = plain[i].trials;
    for (std::size_t place = 0; place < trials.size(); ++place) {
      const double share = cases[i].share_of_budget(cases[i].run(trials[place].n));
      if (trials[place].fit != Fit::fits || share < 0.1 || share > 0.6) continue;
      return spoil(cases[i], searcher, plain[i], place, accident);
    }
    return Played{};
  });
  std::erase_if(searches, [](const Played& played) { return played.trials.empty(); });
  return searches;
}

Bands believed(const Cases& cases, const Searcher& searcher, const Searches& plain) {
  const auto of_case = [&](std::size_t i) {
    Bands bands;
    const Trials& trials = plain[i].trials;
    for (std::size_t place = 0; place < trials.size(); ++place) {
      const double share = cases[i].share_of_budget(trials[place]);
      if (trials[place].fit != Fit::fits || share < kBands.front() || share >= kBands.back()) {
        continue;
      }
      const Size n = trials[place].n;
      const Played played = spoil(cases[i], searcher, plain[i], place, Fit::over);
      const auto band = std::ranges::upper_bound(kBands, share) - kBands.begin() - 1;
      bands.at(static_cast<std::size_t>(band))
          .add(played.verdict.over == n && std::ranges::count(played.trials, n, &Trial::n) == 1);
    }
    return bands;
  };
  Bands total;
  for (const Bands& bands : in_parallel(cases.size(), of_case)) {
    for (std::size_t band = 0; band < total.size(); ++band) total[band] += bands[band];
  }
  return total;
}

Coverage coverage(const Cases& cases) {
  const auto forecasts =
      in_parallel(cases.size(), [&](std::size_t i) { return scouted(cases[i]); });
  Coverage coverage;
  std::vector<double> widths;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const std::optional<Forecast>& told = forecasts[i];
    coverage.told.add(told.has_value());
    if (!told) continue;
    coverage.held.add(told->low <= cases[i].bound && cases[i].bound <= told->high);
    widths.push_back(static_cast<double>(told->high) / static_cast<double>(told->low));
  }
  coverage.width = percentile(widths, 0.5);
  return coverage;
}

}  // namespace howbig::replay
