// Chooses the runs whose costs say something of the bound, and sums up the distributions drawn.
#include <algorithm>
#include <numeric>
#include <span>

#include "belief/odds.hpp"
#include "belief/scatter.hpp"
#include "proof/evidence.hpp"
#include "scale.hpp"

namespace howbig::planner {
namespace {

constexpr const Tuning::Chances& kChances = kTuning.chances;

struct Run {
  Size n;
  double share;  // Of the limit. Infinite if it was cut off.
};

std::vector<Run> runs_of(const std::vector<Trial>& trials, const std::string& resource,
                         double limit) {
  std::vector<Run> runs;
  for (const Trial& trial : trials) {
    const auto used = amount(trial.used, resource);
    const bool is_whole = trial.fit == Fit::fits || (trial.completed && used > limit);
    if (is_whole && used) {
      runs.push_back({trial.n, *used / limit});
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

std::optional<Sample> sample_of(const std::vector<Run>& runs) {
  if (runs.empty()) return {};
  const double start_up = start_up_of(runs);
  const auto log_cost = [&](double share) {
    return std::log(std::max(share - start_up, kTuning.guards.tiny) / (1 - start_up));
  };
  Sample sample{
      {}, std::max(log_cost(kChances.clear_of_start_up * start_up), -2 * kChances.deepest), 0, 0};
  sample.floor = std::min(sample.floor, -1.0 - 1);
  std::vector<double> log_costs;
  for (const Run& run : runs) log_costs.push_back(log_cost(run.share));
  const std::vector<double> smooth = typical(log_costs);

  std::size_t top = 0;
  while (top + 1 < runs.size() && smooth[top] < 0) ++top;
  const double height = std::clamp(smooth[top], sample.floor, 0.0);
  const double bottom = std::max(sample.floor, height - kChances.deepest);
  std::size_t first = top;
  // One lucky stretch must not cut off all that lies below it.
  for (std::size_t i = top, best = 0, low = 0, high = 0; i-- > 0;) {
    ++(smooth[i] > bottom ? high : low);
    if (high > low + best) best = high - low, first = i;
  }
  while (first > 0 && runs[first - 1].n == runs[first].n) --first;
  if (runs[first].n == runs[top].n && first > 0) --first;
  if (height <= sample.floor || runs[first].n == runs[top].n) return {};
  sample.origin = position(runs[top].n);
  sample.span = std::max(height - std::max(smooth[first], bottom), 1.0);

  for (std::size_t i = first; i < runs.size(); ++i) {
    if (i == first || runs[i].n != runs[i - 1].n) sample.batches.push_back({position(runs[i].n)});
    Batch& batch = sample.batches.back();
    if (std::isinf(runs[i].share)) {
      ++batch.overruns;
    } else if (log_costs[i] < sample.floor) {
      ++batch.hidden;
    } else {
      batch.log_costs.push_back(log_costs[i]);
    }
  }
  return sample;
}

double evidence_of(const Sample& sample, const std::vector<double>& chances_to_fit) {
  double evidence = 0;
  for (std::size_t i = 0; const Batch& batch : sample.batches) {
    const auto within = static_cast<int>(
        std::ranges::count_if(batch.log_costs, [](double log_cost) { return log_cost <= 0; }));
    const Votes votes{within + batch.hidden,
                      static_cast<int>(batch.log_costs.size()) - within + batch.overruns};
    evidence +=
        votes.log_likelihood(std::lerp(kChances.lapse, 1 - kChances.lapse, chances_to_fit[i++]));
  }
  return evidence;
}

}  // namespace

std::optional<Odds> odds_from_costs(const Problem& problem, const std::vector<Trial>& trials,
                                    const std::string& resource) {
  const auto limit = amount(problem.budget, resource);
  const auto sample = limit ? sample_of(runs_of(trials, resource, *limit)) : std::nullopt;
  if (!sample) return {};

  Scatter scatter(*sample);
  for (int step = 0; step < kChances.warming_steps; ++step) scatter.step();
  const auto depths =
      static_cast<std::size_t>(std::clamp(-sample->floor - 1, 0.0, kChances.deepest - 1));
  std::vector<double> bounds;
  std::vector<std::vector<double>> cheaper(depths);
  std::vector<double> chances_to_fit(sample->batches.size());
  for (int draw = 0; draw < kChances.draws; ++draw) {
    scatter.step();
    bounds.push_back(scatter.crossing(*problem.chance, 0));
    if (draw % kChances.thinning != 0) continue;
    for (std::size_t i = 0; i < depths; ++i) {
      cheaper[i].push_back(scatter.crossing(*problem.chance, -1 - static_cast<double>(i)));
    }
    for (std::size_t i = 0; i < chances_to_fit.size(); ++i) {
      chances_to_fit[i] +=
          scatter.chance_to_fit(sample->batches[i]) * kChances.thinning / kChances.draws;
    }
  }
  const double middle = quantile_of(bounds, 0.5);
  const auto end = [&](double share) {
    return std::lerp(middle, quantile_of(bounds, share), kChances.error_scale);
  };
  Odds odds{end(0.05), middle, end(0.95), evidence_of(*sample, chances_to_fit)};
  for (const std::vector<double>& places : cheaper)
    odds.cheaper.push_back(quantile_of(places, 0.5));
  return odds;
}

}  // namespace howbig::planner
