// Fits the planner's constants on half of the programs and families, and reports on the other half.
#include <charconv>
#include <cmath>
#include <cstdio>
#include <map>
#include <stdexcept>

#include <fmt/format.h>
#include <nlopt.hpp>

#include "scores.hpp"

namespace howbig::replay {
namespace {

using planner::Tuning;

// What is turned is the logarithm of an amount, of a share's odds, or of a factor's excess over 1,
// so that no setting makes a constant meaningless.
enum class Kind { amount, share, factor };

struct Knob {
  std::string name;
  double* value;
  Kind kind;

  void turn(double by) const {
    const double times = std::exp(by);
    if (kind == Kind::amount) *value *= times;
    if (kind == Kind::share) *value = *value * times / (*value * times + 1 - *value);
    if (kind == Kind::factor) *value = 1 + (*value - 1) * times;
  }
};

std::vector<Knob> knobs_of(Tuning& tuning) {
#define AMOUNT(name) \
  { #name, &tuning.name, Kind::amount }
#define SHARE(name) \
  { #name, &tuning.name, Kind::share }
#define FACTOR(name) \
  { #name, &tuning.name, Kind::factor }
  // clang-format off
  std::vector<Knob> knobs{
      FACTOR(trend.visible_in_time), FACTOR(trend.visible_otherwise), SHARE(trend.most_start_up),
      SHARE(trend.flat_doubt), SHARE(trend.hidden_share), AMOUNT(trend.hidden_variance),
      AMOUNT(trend.feared_degree), AMOUNT(trend.feared_rate), AMOUNT(trend.most_hidden_folds),
      AMOUNT(trend.feared_spread), AMOUNT(trend.exponential_sizes), AMOUNT(trend.level_drift),
      AMOUNT(trend.forgetting), AMOUNT(trend.least_degree), AMOUNT(trend.near),
      SHARE(belief.cliff_chance), AMOUNT(belief.cliff_distance), AMOUNT(belief.hidden_exponential),
      AMOUNT(belief.small_size), SHARE(belief.jitter_share),
      AMOUNT(price.waste), AMOUNT(price.waste_onset), AMOUNT(price.waste_after_overrun),
      SHARE(price.overrun_refund), AMOUNT(price.learning), AMOUNT(price.noise_floor),
      AMOUNT(price.caution), FACTOR(price.caution_after_overrun), AMOUNT(price.cautious_overruns),
      SHARE(price.near_outliers), SHARE(price.far_outliers),
      SHARE(ladder.least_progress), FACTOR(ladder.step), SHARE(ladder.trifle),
      FACTOR(ladder.least_rung), AMOUNT(ladder.many_sizes), AMOUNT(ladder.sure_enough),
      AMOUNT(fallback.patience), AMOUNT(fallback.patience_if_cheap), SHARE(fallback.cheap_share),
      SHARE(fallback.little_gain), AMOUNT(fallback.most_overruns), FACTOR(fallback.flat_rise),
      AMOUNT(fallback.flat_size),
      SHARE(guess.nearly_there), AMOUNT(guess.steps_up), AMOUNT(guess.few_sizes),
      FACTOR(guess.far_below), FACTOR(guess.clearly_below), SHARE(guess.enough_to_tell),
      SHARE(guess.plausible),
  };
  // clang-format on
  if (knobs.size() * sizeof(double) != sizeof tuning.trend + sizeof tuning.belief +
                                           sizeof tuning.price + sizeof tuning.ladder +
                                           sizeof tuning.fallback + sizeof tuning.guess) {
    throw std::logic_error("a constant of search/tuning.hpp is missing from knobs_of()");
  }
  const auto add = [&](const char* name, auto& choices, bool values_too) {
    for (std::size_t i = 0; i < choices.size(); ++i) {
      const std::string choice = fmt::format("priors.{}[{}]", name, i);
      if (values_too) knobs.push_back({choice + ".value", &choices[i].value, Kind::amount});
      knobs.push_back({choice + ".prior", &choices[i].prior, Kind::amount});
    }
  };
  add("bends", tuning.priors.bends, false);  // Their values are the laws themselves.
  add("roughnesses", tuning.priors.roughnesses, true);
  add("timing_noises", tuning.priors.timing_noises, true);
  add("counting_noises", tuning.priors.counting_noises, true);
  return knobs;
}

Tuning turned(const std::vector<double>& turns) {
  Tuning tuning;
  const std::vector<Knob> knobs = knobs_of(tuning);
  for (std::size_t i = 0; i < knobs.size(); ++i) knobs[i].turn(turns[i]);
  return tuning;
}

// Every other program and family, in the suite's order.
Cases half(const std::vector<int>& seeds, std::size_t which) {
  std::map<std::string, std::size_t> halves;
  Cases kept;
  for (const Case& c : suite(seeds)) {
    if (halves.emplace(c.family, halves.size() % 2).first->second == which) kept.push_back(c);
  }
  return kept;
}

struct Fitness {
  double cost;
  double guessing;
  int wrong;

  // Most searches have no guess. A wrong answer outweighs any saving.
  double loss() const { return 0.8 * std::log(cost) + 0.2 * std::log(guessing) + wrong; }
};

Fitness fitness(const Cases& cases, const Tuning& tuning) {
  const Searcher howbig = planned(tuning);
  const Searches plain = unaided(cases, howbig);
  const Score alone = score(plain);
  const Score low = score(guessing(cases, howbig, 0.9));
  const Score high = score(guessing(cases, howbig, 1.1));
  const Score stalled = score(one_accident(cases, howbig, plain, Fit::over));
  return {alone.cost, std::sqrt(low.cost * high.cost),
          alone.right.misses() + low.right.misses() + high.right.misses() + stalled.right.misses()};
}

struct Fitting {
  Cases cases;
  int round = 0;
  double least = HUGE_VAL;
};

double objective(const std::vector<double>& turns, std::vector<double>& /*gradient*/, void* data) {
  Fitting& fitting = *static_cast<Fitting*>(data);
  const Fitness now = fitness(fitting.cases, turned(turns));
  ++fitting.round;
  if (now.loss() < fitting.least) {
    fitting.least = now.loss();
    fmt::print(stderr, "round {}: {:.3f} floors, {:.3f} with a guess\n", fitting.round, now.cost,
               now.guessing);
  }
  return now.loss();
}

// The cost is a step function of the constants, which suits a simplex method better than any that
// models it as smooth. Rowan's works on a few constants at a time, and so copes with many.
std::vector<double> fit(const Cases& cases, std::size_t count, int rounds) {
  constexpr double kFurthest = 1.4;  // About a factor of four, either way.
  Fitting fitting{cases};
  nlopt::opt optimiser(nlopt::LN_SBPLX, static_cast<unsigned>(count));
  optimiser.set_min_objective(objective, &fitting);
  optimiser.set_lower_bounds(-kFurthest);
  optimiser.set_upper_bounds(kFurthest);
  optimiser.set_initial_step(kFurthest / 3);
  optimiser.set_maxeval(rounds);
  return optimiser.optimize(std::vector<double>(count));
}

void tune(int rounds) {
  // These seeds are not those of the published figures.
  const Cases fitted_on = half({11, 12}, 0);
  const Cases held_out = half({13, 14, 15}, 1);
  Tuning before;
  const std::vector<Knob> old_knobs = knobs_of(before);
  Tuning after = turned(fit(fitted_on, old_knobs.size(), rounds));
  const std::vector<Knob> new_knobs = knobs_of(after);

  fmt::print("| constant | now | fitted |\n| --- | --- | --- |\n");
  for (std::size_t i = 0; i < old_knobs.size(); ++i) {
    const std::string now = fmt::format("{:.3g}", *old_knobs[i].value);
    const std::string fitted = fmt::format("{:.3g}", *new_knobs[i].value);
    if (now != fitted) fmt::print("| {} | {} | {} |\n", old_knobs[i].name, now, fitted);
  }
  fmt::print("\n| curves | cost | with a guess | wrong |\n| --- | --- | --- | --- |\n");
  for (const Cases* cases : {&fitted_on, &held_out}) {
    const Fitness was = fitness(*cases, before);
    const Fitness is = fitness(*cases, after);
    fmt::print("| {} ({}) | {:.3f} to {:.3f} | {:.3f} to {:.3f} | {} to {} |\n",
               cases == &held_out ? "held out" : "fitted on", cases->size(), was.cost, is.cost,
               was.guessing, is.guessing, was.wrong, is.wrong);
  }
}

}  // namespace
}  // namespace howbig::replay

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const std::string_view text = argc > 1 ? argv[1] : "1000";
  const char* end = text.data() + text.size();
  int rounds = 0;
  if (argc > 2 || std::from_chars(text.data(), end, rounds).ptr != end || rounds < 1) {
    fmt::print(stderr, "usage: scripts/replay tune [ROUNDS]\n");
    return 2;
  }
  howbig::replay::tune(rounds);
}
