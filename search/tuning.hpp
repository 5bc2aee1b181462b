// Every number that the planner was given rather than derives, and a switch for each special rule.
// Only halving, doubling and "it takes two" stand in the code.
//
// The const groups keep an answer true or bound the work: a tuner must leave them alone, and cannot
// reach them. The others were fitted together for cost; docs/search.md says how to fit them again.
#pragma once

#include <array>
#include <bitset>

#include "howbig/search.hpp"
#include "rules.hpp"

namespace howbig::planner {

struct Tuning {
  std::bitset<kRules.size()> switched_off{};
  bool uses(Rule rule) const { return !switched_off[static_cast<std::size_t>(rule)]; }

  // ---- These keep an answer true.

  /// When an overrun is believed without being run again.
  const struct Accidents {
    double long_run = 30;        // Seconds. A run this long was working, and not stalled,
    double busy_share = 0.95;    // if it used this share of a CPU.
    double held_up = 0.85;       // A run that got under this share of the last pass's CPU waited,
    double cpu_bound = 0.5;      // unless that pass used less of a CPU than this: then all wait.
    double long_enough = 0.2;    // Seconds. A shorter run's share of the CPU says nothing.
    double cheap_pass = 0.1;     // A pass within this share of the limit may have skipped its work.
    int ample_readings = 3;      // Fewer readings than this foresee
    double short_step = 1.25;    // only a size within this factor of the last.
    double clear_rise = 1.6;     // One reading is a trend if it stands this far above start-up.
    double at_the_limit = 0.97;  // With no trend, the pass below must use this much of the limit.
    double least_share = 0.8;    // A trend must expect this much of the limit,
    double least_chance = 0.3;   // and give this chance that the bound is below the size,
    double noises = 2;           // or within so many times the noise of it.
    double same_limit = 0.99;    // A hint's overrun counts if it used this much of today's limit.
    double alike = 0.15;         // A run repeats a hint if within this share of the budget.
  } accidents{};

  /// How hard the search tries to get past sizes at which the target breaks.
  const struct Failures {
    int most_detours = 8;  // More failed sizes than this mean that the target is broken.
    int suggest_edge = 2;  // So many in a row are no peculiarity of one size,
    int confirm_edge = 3;  // and so many may end the search.
  } failures{};

  /// When a cost is said to collapse, fall or grow.
  const struct Shape {
    double clear_step = 1.25;        // Readings differ clearly if by this factor and a blur:
    double time_blur = 0.01;         // the seconds
    double memory_blur = 1 << 20;    // or bytes by which runs of the smallest program differ.
    double deep_fall = 10;           // A collapse falls by this factor, which no jag does,
    double near_start_up = 2;        // to within this factor of start-up.
    Size overflow = Size{1} << 31;   // From here a 32-bit size may be negative,
    Size wrap = Size{1} << 32;       // and here it is 0,
    double past_wrap = 1.05;         // or as good as 0 up to this factor further.
    double lost_to_wrap = 0.5;       // A wrap leaves less than this share of the growth.
    Size telling = Size{1} << 29;    // A pass from here up has a cost for a wrap to lose.
    double jagged = 1.5;             // A fall by this factor gets a warning,
    double worth_mentioning = 0.05;  // from this share of the limit: below it, falls are noise.
  } shape{};

  /// What keeps a forecast's interval honest, and the runs that inform it within their time.
  const struct Forecasts {
    double tail = 0.04;              // Not 5%: real curves also change their law out of sight.
    double noises = 2;               // Each end moves out by so many times the noise.
    double least_rise = 1.6;         // Less growth than this above start-up may be noise.
    double chance_to_finish = 0.85;  // Of a scouting run, since one cut short teaches little.
    double step = 4;                 // Each may take this many times the last.
    double blind_step = 1.5;         // Sizes grow at least so fast while growth is hidden.
  } forecasts{};

  /// When a growth law may be claimed.
  const struct Law {
    int least_steps = 3;           // Any three sizes fit a law: it needs the cheapest and so many
    double clear_of_least = 1.5;   // that cost this many times as much,
    double step = 1.2;             // each this many times the last,
    double least_span = 5;         // and that span this factor.
    double widest_span = 60;       // Sizes this much cheaper live in caches, and are left out
    int ample_steps = 6;           // while so many steps remain.
    double assumed_noise = 0.015;  // Until many readings refute it: a few may line up by luck.
    double most_error = 0.05;      // In log cost, for each e-fold that the readings span.
    double least_odds = 50;        // Against the other law.
    double most_doubt = 0.1;       // The rate's relative standard error.
    double highest_degree = 8;     // A steeper polynomial is an exponential in disguise.
    double nearly_linear = 0.1;    // A degree this near 1 is called linear.
    double small_base = 1.95;      // A smaller base needs more digits to say anything: 1.023^n.
  } law{};

  /// No size is more than this many times the largest that has fitted: a promise of the manual.
  const double longest_jump = 3.5;

  // ---- These bound the work of a decision, and keep its arithmetic finite.

  const struct Work {
    std::size_t kept_whole = 12;         // The top readings all enter a trend; below them,
    std::size_t thinning = 3;            // each gap is wider by one part in this many.
    double negligible = 0.01;            // An explanation this unlikely, beside the best, goes.
    std::size_t enough_for_a_mean = 12;  // So many explanations make a prediction.
    double precision = 1e-5;             // Of a quantile, as a position.
    std::uintmax_t most_steps = 100;     // Towards it; about ten are needed.
    std::size_t places = 80;             // Stand for the belief about the bound.
    double noises_below = 2;             // They reach so many noises below the largest pass,
    double noises_above = 3;             // and so many above an overrun.
    double noises_sure = 5;              // So many from the bound, a run's outcome is certain.
    int rungs = 16;                      // Candidates, evenly spaced up to the likely bound,
    std::array<double, 7> quantiles{0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.65};  // and those near it.
    Size finest = 1'000'000'000;  // Positions cannot tell apart sizes closer than 1 in this many.
  } work{};

  /// Levenberg and Marquardt's method, for the growth law.
  const struct Descent {
    std::size_t most_readings = 32;  // More would hardly move three parameters.
    int rounds = 40;                 // It settles in far fewer if a law fits at all.
    double damping = 1e-3;           // At first, as is customary;
    double after_gain = 0.2;         // multiplied by this after a step that helped,
    double after_loss = 10;          // and by this after one that did not.
    double settled = 1e-5;           // A relative gain this small ends it,
    double exact = 1e-14;            // or an absolute one, where there is no noise.
    double least_degree = 1e-3;      // The rate's error is divided by it.
  } descent{};

  const struct Guards {
    double tiny = 1e-12;          // The least width, variance or divisor.
    double least_mass = 1e-300;   // Every place keeps some chance,
    double least_chance = 1e-9;   // also beyond an overrun.
    double resolution = 1e-9;     // What a reading of 0 stands for, if all are 0.
    double most_folds = 99;       // exp() of this is still far from overflow.
    double deepest_dip = 0.99;    // A bent curve never quite reaches size 0.
    double flat_progress = 0.01;  // Progress rises this fast with position where time is flat.
  } guards{};

  // ---- These were fitted for cost.

  /// The explanations that a trend tries, and how likely each is before any reading.
  struct Priors {
    struct Choice {
      double value, prior;
    };
    /// From polynomial (0), through curves that steepen as caches fill, to exponential (1) and
    /// factorial.
    std::array<Choice, 6> bends{
        {{0, 1}, {0.12, 0.4}, {0.3, 0.4}, {0.6, 0.4}, {1, 1.4}, {1.35, 0.7}}};
    /// The relative drift of the degree while cost grows e-fold.
    std::array<Choice, 4> roughnesses{{{0.002, 0.8}, {0.026, 1}, {0.18, 1}, {0.4, 0.4}}};
    /// Durations vary between runs; other readings only stray from the law.
    std::array<Choice, 3> timing_noises{{{0.012, 0.9}, {0.035, 1}, {0.12, 0.15}}};
    std::array<Choice, 3> counting_noises{{{0.0005, 1}, {0.005, 0.5}, {0.04, 0.2}}};
  } priors{};

  struct Trends {
    double visible_in_time = 1.12;    // Growth shows once it lifts a duration this far,
    double visible_otherwise = 1.05;  // or another reading this far, above the least.
    double most_start_up = 0.75;      // The share of the floor that may be start-up, if not all.
    double flat_doubt = 0.3;          // Each further flat reading makes that so much less likely.
    double hidden_share = 0.055;      // Growth that has not shown is this share of start-up,
    double hidden_variance = 2;       // give or take this much in log cost,
    double feared_degree = 3.5;       // and steep, as a step too short is cheap: of this degree,
    double feared_rate = 0.5;         // or an exponential of this rate,
    double most_hidden_folds = 7.5;   // which has hidden at most so many e-folds,
    double feared_spread = 0.6;       // give or take this share.
    double exponential_sizes = 130;   // Past this size, a hidden exponential is ever less likely.
    double level_drift = 0.27;        // The share of roughness that is steps and jags.
    double forgetting = 0.22;         // How much a reading fades for each e-fold of later growth.
    double least_degree = 0.12;       // Cost is never expected to stop growing.
    double near = 0.17;  // Errors add within so many e-folds of the limit, then multiply.
  } trend{};

  struct Beliefs {
    double cliff_chance = 0.014;      // Of a cliff that no trend foresees.
    double cliff_distance = 3;        // Half of all cliffs lie within so many e-folds of size.
    double hidden_exponential = 2.4;  // So many times that chance are added
    double small_size = 25;           // below about this size.
    double jitter_share = 0.5;        // Of the noise: the trend has already moved towards the rest.
  } belief{};

  /// What a run and its aftermath are expected to cost. A spread of s proof widths wastes about
  /// waste * log(1 + (waste_onset * s)^2) full-price runs, too far away to be part of the proof.
  struct Prices {
    double waste = 0.68;               // Runs wasted for each e-fold of a wide spread.
    double waste_onset = 1.7;          // A spread under one proof width in this many wastes little.
    double waste_after_overrun = 1.6;  // So much more, since an overrun measured nothing.
    double overrun_refund = 0.25;      // The chance that it ends the proof after all.
    double learning = 0.9;             // A pass shrinks doubt by this power of the way left,
    double noise_floor = 0.44;         // but not below this many times the noise.
    double caution = 0.18;             // The share of the trends' errors that is planned with,
    double caution_after_overrun = 1.4;  // times this for each overrun,
    double cautious_overruns = 4;        // up to so many.
    double near_outliers = 0.04;         // These tails of the belief are pulled in,
    double far_outliers = 0.1;           // or they would decide its spread.
  } price{};

  /// What overrules the prices.
  struct Ladder {
    double least_progress = 0.43;  // A probe covers this share of the way to the likely bound.
    double step = 6.4;             // It may be expected to cost so many times the last,
    double trifle = 0.005;         // or this share of a run at the bound.
    double least_rung = 1.1;       // A step expected to cost under this many times the last is safe
    double many_sizes = 100;       // from this size on.
    double sure_enough = 0.09;     // A bold probe may be expected to waste this share of a run.
  } ladder{};

  /// What overrules the trend.
  struct Fallbacks {
    double patience = 5;            // So many probes in a row may land on one side,
    double patience_if_cheap = 30;  // or so many that pass
    double cheap_share = 0.3;       // within this share of the budget.
    double little_gain = 0.7;       // A pass belongs to that row if it cost this share of the last.
    double most_overruns = 6;       // After so many, the trend has had its chance.
    double flat_rise = 1.25;        // A cost within this factor of start-up has not grown.
    double flat_size = 42;          // Strides are then half the longest at this size.
  } fallback{};

  struct Guesses {
    double nearly_there = 0.9;  // A guess that used this much of the budget is believed,
    double steps_up = 3;        // for so many steps.
    double few_sizes = 64;      // Below this, one size is a long step anyway.
    double far_below = 6;       // A size this many times smaller shows the slope cheaply,
    double clearly_below = 2;   // if it is this many times below the guess.
    double enough_to_tell =
        0.015;                // A climb to this share of the budget shows if a guess was wild;
    double plausible = 0.25;  // it was not if the trend leaves it this chance.
  } guess{};
};

/// The planner as released.
inline constexpr Tuning kTuning{};

inline Tuning without(Rule rule) { return {.switched_off = 1ULL << static_cast<int>(rule)}; }

}  // namespace howbig::planner
