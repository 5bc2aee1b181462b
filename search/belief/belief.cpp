#include "belief/belief.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

#include "scale.hpp"

namespace howbig::planner {
namespace {

double cliff_chance(const Tuning& tuning, double low) {
  if (!tuning.uses(Rule::cliff)) return 0;
  const Tuning::Beliefs& belief = tuning.belief;
  const double hidden = tuning.uses(Rule::hidden_exponential) ? belief.hidden_exponential : 0;
  return belief.cliff_chance * (1 + hidden / (1 + std::exp(low) / belief.small_size));
}

}  // namespace

Belief::Belief(const Knowledge& known, std::optional<Size> ceiling, double caution)
    : low_(position(*known.evidence.largest)),
      cliff_chance_(cliff_chance(known.tuning, low_)),
      cliff_distance_(known.tuning.belief.cliff_distance) {
  const Evidence& evidence = known.evidence;
  if (ceiling && ceiling == evidence.over) limited_by_ = evidence.at(*ceiling).overrun->limited_by;

  double earliest = HUGE_VAL;
  for (const auto& [resource, limit] : known.problem.budget) {
    // Once something has stopped a run, only its trend says where.
    if (ceiling && resource != limited_by_) continue;
    const Trend& trend = known.trend(resource);
    if (trend.empty()) continue;
    crossings_.push_back(trend.crossing(limit, caution));
    if (const double median = crossings_.back().quantile(0.5); median < earliest) {
      earliest = median;
      limited_by_ = resource;
      jitter_ = known.tuning.belief.jitter_share * crossings_.back().jitter();
    }
  }
  const double high = position(ceiling.value_or(kLargestSize));
  const Tuning::Work& work = known.tuning.work;
  if (known.tuning.uses(Rule::sharp_cliff) && earliest > high + work.noises_above * jitter_) {
    jitter_ = 0;
  }
  divide(low_ - work.noises_below * jitter_, high + work.noises_above * jitter_,
         ceiling ? std::optional(high) : std::nullopt);
}

double Belief::prior_below(double x) const {
  double all_fit = 1;
  for (const Crossing& crossing : crossings_) all_fit *= 1 - crossing.chance_below(x);
  const double distance = std::max(0.0, x - low_);
  return (1 - cliff_chance_) * (1 - all_fit) +
         cliff_chance_ * distance / (distance + cliff_distance_);
}

// Halves the heaviest stretch again and again, so that places crowd where the bound is likely.
void Belief::divide(double from, double to, std::optional<double> ceiling) {
  struct Stretch {
    double from, to, below_from, below_to, mass;
    bool operator<(const Stretch& other) const { return mass < other.mass; }
  };
  std::priority_queue<Stretch> stretches;
  const auto add = [&](double a, double b, double below_a, double below_b) {
    const double middle = (a + b) / 2;
    // An overrun is a censored measurement: it says only that the bound is below it, up to noise.
    double mass = std::max(below_b - below_a, kTuning.guards.least_mass);
    if (ceiling) mass *= std::max(1 - chance_to_fit(*ceiling, middle), kTuning.guards.least_chance);
    stretches.push({a, b, below_a, below_b, mass});
  };
  add(from, to, prior_below(from), prior_below(to));
  while (stretches.size() < kTuning.work.places) {
    const Stretch heaviest = stretches.top();
    stretches.pop();
    const double middle = (heaviest.from + heaviest.to) / 2;
    const double below = prior_below(middle);
    add(heaviest.from, middle, heaviest.below_from, below);
    add(middle, heaviest.to, below, heaviest.below_to);
  }
  double total = 0;
  for (; !stretches.empty(); stretches.pop()) {
    places_.push_back({(stretches.top().from + stretches.top().to) / 2, stretches.top().mass});
    total += stretches.top().mass;
  }
  for (Place& place : places_) place.chance /= total;
  std::sort(places_.begin(), places_.end(), [](Place a, Place b) { return a.x < b.x; });
}

double Belief::quantile(double chance) const {
  for (const Place& place : places_) {
    chance -= place.chance;
    if (chance <= 0) return place.x;
  }
  return places_.back().x;
}

double Belief::chance_to_fit(double x, double bound) const {
  if (std::abs(x - bound) >= kTuning.work.noises_sure * jitter_) return x <= bound ? 1 : 0;
  return std::erfc((x - bound) / (jitter_ * std::sqrt(2.0))) / 2;
}

bool foresees_overrun(const Knowledge& known, const std::string& resource) {
  const Evidence& evidence = known.evidence;
  const Tuning::Accidents& needed = known.tuning.accidents;
  const double limit = known.problem.budget.at(resource);
  Readings passes = known.readings(resource);
  passes.beyond.reset();  // The overrun's own reading is what is in question.
  const Trend trend(passes, known.tuning);
  if (trend.rising_count() < 2 && trend.rise() < needed.clear_rise) {
    return amount(evidence.at(*evidence.largest).pass->used, resource) >=
           needed.at_the_limit * limit;
  }
  const double x = position(*evidence.over);
  // From so few readings, a long step is foreseen only by the fear of steep growth.
  if (trend.rising_count() < known.tuning.accidents.ample_readings &&
      *known.evidence.over - 1 >
          times(*known.evidence.largest, known.tuning.accidents.short_step)) {
    return false;
  }
  const double share = trend.predict(x) / limit;
  if (share >= 1) return true;
  const Crossing crossing = trend.crossing(limit);
  return share >= needed.least_share &&
         crossing.chance_below(x + needed.noises * crossing.jitter()) >= needed.least_chance;
}

}  // namespace howbig::planner
