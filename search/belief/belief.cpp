#include "belief/belief.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scale.hpp"

namespace howbig::planner {
namespace {

// Whether a run is stopped at this limit, or goes on to its end as it must to report a metric.
bool is_stopped(const Knowledge& known, std::string_view name) {
  if (const auto over = known.evidence.over) return !known.evidence.at(*over).overrun->completed;
  using namespace resource;
  return name == kTime || name == kCpu || name == kMemory || name == kGpuMemory;
}

}  // namespace

Belief::Belief(const Knowledge& known, double trust)
    : known_(known),
      time_(known.trend(resource::kTime)),
      time_degree_(time_.degree()),
      low_(position(*known.evidence.largest)) {
  const Evidence& evidence = known.evidence;
  for (const auto& [n, standing] : evidence.by_size) {
    if (n <= evidence.largest || standing.fit != Fit::over) continue;
    if (overruns_.size() < kTuning.work.kept_whole) overruns_.push_back(position(n));
  }
  const bool batch = std::ranges::any_of(known.problem.budget, [&](const auto& limit) {
    return known.trend(limit.first).readings().like_a_batch;
  });
  for (const auto& [resource, amount] : known.problem.budget) {
    const Trend& trend = known.trend(resource);
    // Once something has stopped a run, only its trend says where.
    const bool possible = evidence.over
                              ? resource == evidence.at(*evidence.over).overrun->limited_by
                              : !batch || trend.readings().like_a_batch || trend.rising_count() > 0;
    if (possible && !trend.empty()) {
      limits_.push_back({&resource, amount, sources_of(trend, amount, trust)});
    }
  }
  if (!empty()) futures();
}

std::vector<Belief::Source> Belief::sources_of(const Trend& trend, double amount,
                                               double trust) const {
  const double high = overruns_.empty() ? HUGE_VAL : overruns_.front();
  const double cliff_chance =
      known_.tuning.uses(Rule::cliff) ? known_.tuning.belief.cliff_chance : 0;
  std::vector<Source> sources;
  double total = 0;
  for (const Explanation& fit : trend.explanations()) {
    Reach reach = fit.reach(amount);
    reach.spread *= trust;
    const double jitter = trend.readings().varies_between_runs ? reach.jitter() : 0;
    const double slack = kTuning.accidents.noises * jitter;
    // Half of all cliffs lie within an e-fold of the size. None matters beyond the trend's bound.
    const double cliffs =
        1 - 1 / (1 + std::max(std::min(high, reach.quantile(0.5)) - low_, kTuning.guards.tiny));
    const double from = reach.chance_below(low_ - kTuning.accidents.noises * reach.jitter());
    const double to = overruns_.empty() ? 1 : reach.chance_below(high + slack);
    sources.push_back({&fit, reach, from, to, jitter, total += fit.weight * (to - from)});
    sources.push_back({&fit, {}, 0, cliffs, 0, total += fit.weight * cliff_chance * cliffs});
  }
  return sources;
}

Belief::Draw Belief::draw(const Limit& limit, Luck::Pick pick) const {
  const Source& source = *std::ranges::lower_bound(
      limit.sources, pick.explanation * limit.sources.back().cumulative, {}, &Source::cumulative);
  const double chance = std::lerp(source.from, source.to, pick.bound);
  const double bound = source.reach ? source.reach->quantile(chance) : low_ + chance / (1 - chance);
  return {&limit, &source, std::clamp(bound, position(0), position(kLargestSize)),
          source.reach ? t_quantile(chance) : 0};
}

// An overrun is a censored measurement: it says only that the bound is below it, up to noise.
double Belief::likelihood(const Draw& drawn) const {
  double chance = 1;
  if (const double jitter = drawn.source->jitter; jitter > 0) {
    for (const double x : overruns_) {
      chance *= std::erfc((drawn.bound - x) / (jitter * std::numbers::sqrt2)) / 2;
    }
  }
  if (const auto guess = known_.problem.start) {
    const Tuning::Beliefs& tuning = known_.tuning.belief;
    const double off = (drawn.bound - position(*guess)) / tuning.guess_spread;
    chance *= tuning.wild_guess + std::exp(t_log_density(off));
  }
  return std::max(chance, kTuning.guards.tiny);
}

// Time is taken to grow as a power of what runs out.
Tariff Belief::tariff(const Draw& drawn, const Curve& curve, double luck) const {
  const double setup = known_.evidence.at(*known_.evidence.largest).pass->setup_seconds;
  const Explanation& fit = *drawn.source->fit;
  const double longest =
      is_stopped(known_, *drawn.limit->resource) ? 1 : kTuning.guards.longest_overrun;
  if (*drawn.limit->resource == resource::kTime) {
    const double last = std::exp(curve.last_level());
    return {setup + fit.start_up, last, 1, setup + drawn.limit->amount, longest};
  }
  if (time_.empty()) return {};

  const Readings& readings = time_.readings();
  const double most = amount(known_.problem.budget, resource::kTime).value_or(HUGE_VAL);
  const double folds = curve.last_level() - curve.first_level();
  Tariff tariff{setup + readings.floor};
  if (readings.rising.empty()) {
    // The work is hidden so far. It may be anything from a moment to all that could have hidden.
    const double hidden = std::min(most, readings.visible * std::exp(folds));
    const double least = std::min(hidden, kTuning.guards.moment);
    tariff.work = least * std::pow(hidden / least, luck);
  } else {
    const double degree = fit.slope() * fit.axis.steepness(low_);
    tariff.power = std::clamp(time_degree_ / degree, 1.0, 2.0);
    tariff.work =
        std::min(most, (readings.top().value - readings.floor) * std::exp(tariff.power * folds));
  }
  tariff.at_bound = tariff.fixed + tariff.work;
  tariff.most = std::clamp((setup + most) / tariff.at_bound, 1.0, longest);
  return tariff;
}

Future Belief::future(const Luck& luck) const {
  Draw first = draw(limits_.front(), luck.picks.front());
  for (std::size_t i = 1; i < limits_.size(); ++i) {
    const Draw drawn = draw(limits_[i], luck.picks.at(i % luck.picks.size()));
    if (drawn.bound < first.bound) first = drawn;
  }
  const Source& source = *first.source;
  // A curve that ends far from where it was expected is rougher than it looked.
  const double roughness =
      known_.tuning.belief.roughness * std::sqrt((2 + square(first.error)) / 3);
  const Curve curve(*source.fit, first.limit->amount, first.bound, !source.reach, roughness, luck);
  return {likelihood(first),
          first.bound,
          source.jitter,
          first.limit->resource,
          first.limit->amount,
          source.fit,
          curve,
          tariff(first, curve, luck.work),
          luck};
}

std::span<const Future> Belief::futures(std::size_t count) {
  if (futures_.size() < count) {
    futures_.reserve(count);
    while (futures_.size() < count) {
      const Future& drawn = futures_.emplace_back(future(Luck::of(futures_.size())));
      places_.emplace_back(drawn.bound, drawn.weight);
    }
    std::ranges::stable_sort(places_);
  }
  return std::span(futures_).first(count);
}

double Belief::quantile(double chance) const {
  double total = 0;
  for (const auto& [x, weight] : places_) total += weight;
  double left = chance * total;
  for (const auto& [x, weight] : places_) {
    left -= weight;
    if (left <= 0) return x;
  }
  return places_.back().first;
}

const std::string& Belief::limited_by() const {
  const auto chance = [&](const Limit& limit) {
    return std::ranges::count(futures_, limit.resource, &Future::resource);
  };
  return *std::ranges::max_element(limits_, {}, chance)->resource;
}

}  // namespace howbig::planner
