#include "belief/hint.hpp"

#include <algorithm>

#include "scale.hpp"

namespace howbig::planner {
namespace {

struct Knot {
  double bent;
  double log_cost;
};

std::vector<Knot> knots_of(const Readings& readings, const Explanation& fit) {
  std::vector<Reading> all = readings.rising;
  if (readings.beyond) all.push_back(*readings.beyond);
  if (const Reading& last = readings.flat.back(); last.value - fit.start_up > readings.visible) {
    all.insert(all.begin(), last);
  }
  std::vector<Knot> knots;
  for (const Reading& reading : all) {
    const Knot knot{fit.axis.along(reading.x), fit.level_of(reading.value)};
    // Sizes of many digits may share a position.
    if (knots.empty() || knot.bent > knots.back().bent) knots.push_back(knot);
  }
  return knots;
}

// An overrun that the curve does not lead up to is a step in it, at least up to that limit.
std::optional<Knot> step_at(const Trial& overrun, const std::string& resource,
                            const Explanation& fit, const Knot& top) {
  const auto limit = amount(overrun.used, resource);
  if (overrun.completed || overrun.limited_by != resource || !limit) return {};
  const double bent = fit.axis.along(position(overrun.n));
  const double short_by = fit.level_of(*limit) - (top.log_cost + fit.slope() * (bent - top.bent));
  if (bent <= top.bent || short_by < kTuning.accidents.noises * fit.noise) return {};
  return Knot{bent, fit.level_of(*limit) + short_by / 2};
}

}  // namespace

std::optional<Hint> hint_of(const Problem& problem, const std::string& resource,
                            const Tuning& tuning) {
  if (problem.hints.empty() || !tuning.uses(Rule::hinted_shape)) return {};
  const Evidence then = weigh({.sizes = Sizes::range(0)}, problem.hints, tuning);
  const Trend trend(read(then, resource, problem.budget, tuning), tuning);
  if (trend.empty() || trend.rising_count() == 0) return {};

  const Explanation& fit = trend.explanations().front();
  std::vector<Knot> knots = knots_of(trend.readings(), fit);
  if (then.over) {
    const auto step = step_at(*then.at(*then.over).overrun, resource, fit, knots.back());
    if (step) knots.push_back(*step);
  }
  // The law carries the curve on at both ends.
  const double fold = 1 / fit.slope();
  const double seen_to = knots.back().log_cost;
  knots.insert(knots.begin(), {knots.front().bent - fold, knots.front().log_cost - 1});
  const Crossing ahead = trend.crossing(fit.start_up + std::exp(seen_to + 1));
  const auto run_to = [&](double chance) {
    return fit.axis.along(ahead.quantile(chance)) - knots.back().bent;
  };
  const double run = std::clamp(run_to(0.5), fold / 2, 2 * fold);
  const double slope_doubt = std::min(square((run_to(0.75) - run_to(0.25)) / (2 * run)), 1.0);
  knots.push_back({knots.back().bent + run, seen_to + 1});

  // An axis must rise, so a peak is cut down to what follows it.
  Profile profile{.seen_to = seen_to, .texture = trend.texture(), .slope_doubt = slope_doubt};
  for (std::size_t i = knots.size() - 1; i-- > 0;) {
    const double least_rise = kTuning.guards.tread * (knots[i + 1].bent - knots[i].bent) / fold;
    knots[i].log_cost = std::min(knots[i].log_cost, knots[i + 1].log_cost - least_rise);
  }
  for (const Knot& knot : knots) {
    profile.bent.push_back(knot.bent);
    profile.log_costs.push_back(knot.log_cost);
  }
  const auto shared = std::make_shared<const Profile>(std::move(profile));
  return Hint{
      shared, {fit.axis.bend, fit.axis.origin, shared.get()}, fit.start_up, problem.same_program};
}

}  // namespace howbig::planner
