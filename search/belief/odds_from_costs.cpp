// Chooses the runs whose costs say something of the bound, and sums up the distributions drawn.
#include <algorithm>
#include <tuple>
#include <utility>

#include "belief/odds.hpp"
#include "belief/scatter.hpp"
#include "proof/evidence.hpp"
#include "scale.hpp"

namespace howbig::planner {
namespace {

constexpr const Tuning::Chances& kChances = kTuning.chances;

struct Run {
  Size n;
  double share;  // Of the limit. Infinite for an overrun.
};

std::vector<Run> runs_of(const std::vector<Trial>& trials, const std::string& resource,
                         double limit) {
  std::vector<Run> runs;
  for (const Trial& trial : trials) {
    const auto used = amount(trial.used, resource);
    if (trial.fit == Fit::fits && used) {
      runs.push_back({trial.n, std::min(*used / limit, 1.0)});
    } else if (trial.fit == Fit::over) {
      runs.push_back({trial.n, HUGE_VAL});
    }
  }
  std::ranges::stable_sort(runs, {}, &Run::n);
  return runs;
}

double quantile_of(std::vector<double> values, double share) {
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

// What the smallest sizes cost, if they cost alike.
double start_up_of(const std::vector<Run>& runs) {
  std::vector<double> least;
  for (std::size_t i = 0; i < runs.size() && std::ssize(least) < kChances.flat_sizes; ++i) {
    if (i == 0 || runs[i].n != runs[i - 1].n) least.push_back(runs[i].share);
  }
  const double usual = quantile_of(least, 0.5);
  const bool is_flat = usual < kTuning.shape.jagged * std::ranges::min(least) && usual < 1;
  return is_flat ? usual : 0;
}

// Each run's log cost, smoothed by its neighbours in size.
std::vector<double> typical(const std::vector<double>& log_costs) {
  std::vector<double> smooth;
  for (std::ptrdiff_t i = 0; i < std::ssize(log_costs); ++i) {
    const auto first = log_costs.begin() + std::max<std::ptrdiff_t>(i - kChances.neighbours, 0);
    const auto last =
        log_costs.begin() + std::min(i + kChances.neighbours + 1, std::ssize(log_costs));
    smooth.push_back(quantile_of({first, last}, 0.5));
  }
  return smooth;
}

// The passes up to the size that best parts them from the overruns.
std::vector<Run> passes_below_the_overruns(std::vector<Run> runs) {
  std::size_t end = 0;
  int lead = 0;
  int best = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    lead += std::isinf(runs[i].share) ? -1 : 1;
    if (lead >= best) std::tie(best, end) = std::pair(lead, i + 1);
  }
  runs.resize(end);
  std::erase_if(runs, [](const Run& run) { return std::isinf(run.share); });
  return runs;
}

// Where the costs that lie above `bottom` begin. One lucky stretch must not cut off all below it.
std::size_t first_above(const std::vector<double>& smooth, double bottom) {
  std::size_t first = smooth.size() - 1;
  int lead = 0;
  int best = 0;
  for (std::size_t i = first; i-- > 0;) {
    lead += smooth[i] > bottom ? 1 : -1;
    if (lead > best) std::tie(best, first) = std::pair(lead, i);
  }
  return first;
}

std::optional<Sample> sample_of(const std::vector<Run>& runs, double chance) {
  // With a low chance, most runs near the bound overrun.
  std::vector<Run> passes = chance < 0.5 ? runs : passes_below_the_overruns(runs);
  std::erase_if(passes, [](const Run& run) { return std::isinf(run.share); });
  if (passes.empty()) return {};
  const double start_up = start_up_of(passes);
  const auto log_cost = [&](double share) {
    return std::log(std::max(share - start_up, kTuning.guards.tiny) / (1 - start_up));
  };
  const double floor =
      std::clamp(log_cost(kChances.clear_of_start_up * start_up), -2 * kChances.deepest, -2.0);
  std::vector<double> log_costs(passes.size());
  std::ranges::transform(passes, log_costs.begin(), log_cost, &Run::share);
  const std::vector<double> smooth = typical(log_costs);

  const double height = smooth.back();
  const double bottom = std::max(floor, height - kChances.deepest);
  std::size_t first = first_above(smooth, bottom);
  while (first > 0 && passes[first].n == passes.back().n) --first;
  const bool has_overrun =
      std::ranges::any_of(runs, [](const Run& run) { return std::isinf(run.share); });
  const bool is_at_a_cliff = has_overrun && std::ranges::max(log_costs) < -kChances.near_limit;
  if (height <= floor || passes[first].n == passes.back().n || is_at_a_cliff) return {};

  Sample sample{{},
                floor,
                position(passes.back().n),
                std::max(height - std::max(smooth[first], bottom), 1.0)};
  for (Size last = -1; const auto& [n, share] : runs) {
    if (n < passes[first].n) continue;
    if (std::exchange(last, n) != n) sample.batches.push_back({position(n)});
    Batch& batch = sample.batches.back();
    if (std::isinf(share)) {
      ++batch.overruns;
    } else if (log_cost(share) < floor) {
      ++batch.hidden;
    } else {
      batch.log_costs.push_back(log_cost(share));
    }
  }
  return sample;
}

// The runs below the sample are taken to fit as often as its first batch does.
double evidence_of(const Sample& sample, const std::vector<double>& chances_to_fit,
                   const std::vector<Trial>& trials) {
  const auto bounded = [](double chance) {
    return std::lerp(kChances.lapse, 1 - kChances.lapse, chance);
  };
  double evidence = 0;
  for (const auto& [n, votes] : votes_of(trials)) {
    if (position(n) < sample.batches.front().x) {
      evidence += votes.log_likelihood(bounded(chances_to_fit.front()));
    }
  }
  for (std::size_t i = 0; const Batch& batch : sample.batches) {
    const Votes votes{static_cast<int>(batch.log_costs.size()) + batch.hidden, batch.overruns};
    evidence += votes.log_likelihood(bounded(chances_to_fit[i++]));
  }
  return evidence;
}

}  // namespace

std::optional<Odds> odds_from_costs(const Problem& problem, const std::vector<Trial>& trials,
                                    const std::string& resource, int draws) {
  const auto limit = amount(problem.budget, resource);
  const auto sample =
      limit ? sample_of(runs_of(trials, resource, *limit), *problem.chance) : std::nullopt;
  if (!sample) return {};

  Scatter scatter(*sample);
  for (int step = 0; step < kChances.warming_steps; ++step) scatter.step();
  const auto depths =
      static_cast<std::size_t>(std::clamp(-sample->floor - 1, 0.0, kChances.deepest - 1));
  std::vector<double> bounds;
  std::vector<std::vector<double>> cheaper(depths);
  std::vector<double> chances_to_fit(sample->batches.size());
  for (int draw = 0; draw < draws; ++draw) {
    scatter.step();
    bounds.push_back(scatter.crossing(*problem.chance, 0));
    if (draw % kChances.thinning != 0) continue;
    for (std::size_t i = 0; i < depths; ++i) {
      cheaper[i].push_back(scatter.crossing(*problem.chance, -1 - static_cast<double>(i)));
    }
    for (std::size_t i = 0; i < chances_to_fit.size(); ++i) {
      chances_to_fit[i] += scatter.chance_to_fit(sample->batches[i]) * kChances.thinning / draws;
    }
  }
  const double middle = quantile_of(bounds, 0.5);
  const double furthest = sample->origin + std::log(kTuning.scatters.furthest);
  if (middle >= furthest) return {};
  const double high = quantile_of(bounds, 0.95);
  Odds odds{quantile_of(bounds, 0.05), middle, high < furthest ? high : position(kLargestSize),
            evidence_of(*sample, chances_to_fit, trials)};
  for (const std::vector<double>& places : cheaper) {
    odds.cheaper.push_back(quantile_of(places, 0.5));
  }
  odds.is_of_costs = true;
  return odds;
}

}  // namespace howbig::planner
