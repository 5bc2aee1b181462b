#include "belief/foresight.hpp"

#include <algorithm>

#include "belief/stairs.hpp"
#include "scale.hpp"

namespace howbig::planner {
namespace {

// The overrun's own reading is what is in question.
Trend trend_of_passes(const Knowledge& known, const std::string& resource) {
  Readings passes = known.trend(resource).readings();
  if (!passes.beyond) return known.trend(resource);
  passes.beyond.reset();
  return {passes, known.tuning, hint_of(known.problem, resource, known.tuning)};
}

}  // namespace

bool foresees_overrun(const Knowledge& known, const std::string& resource) {
  const Evidence& evidence = known.evidence;
  const Tuning::Accidents& needed = known.tuning.accidents;
  const Stairs stairs = find_step(known, resource);
  if (const auto* step = std::get_if<Step>(&stairs);
      step != nullptr && step->sheer && step->above <= evidence.over) {
    return true;
  }

  const double limit = known.problem.budget.at(resource);
  const Trend trend = trend_of_passes(known, resource);
  const double last =
      amount(evidence.at(*evidence.largest).pass->used, resource).value_or(0) / limit;
  if (trend.empty() || (trend.rising_count() < 2 && trend.rise() < needed.clear_rise)) {
    return last >= needed.at_the_limit;
  }

  // Where cost has just fallen, and is far from the limit, a trend says little of the next size.
  const auto is_clearly_dearer = [&](const Reading& reading) {
    return reading.value > known.tuning.shape.clear_step * last * limit;
  };
  if (last < needed.far_short && std::ranges::any_of(trend.readings().rising, is_clearly_dearer)) {
    return false;
  }
  // From so few readings, a long step is foreseen only by the fear of steep growth.
  if (trend.rising_count() < needed.ample_readings &&
      *evidence.over - 1 > times(*evidence.largest, needed.short_step)) {
    return false;
  }
  // The longer the step from the last pass, the surer the trend must be that it was no stall.
  const double x = position(*evidence.over);
  if (trend.chance_under(x, needed.far_short * limit) >
      std::min(std::pow(last, needed.leniency), needed.most_doubt)) {
    return false;
  }
  const double share = trend.predict(x) / limit;
  if (share >= 1) return true;
  const Crossing crossing = trend.crossing(limit);
  return share >= needed.least_share &&
         crossing.chance_below(x + needed.noises * crossing.jitter()) >= needed.least_chance;
}

}  // namespace howbig::planner
