// Every number that the planner was given rather than derives, and a switch for each special rule.
// Only halving, doubling, "it takes two" and the constants of mathematics stand in the code.
//
// The const groups keep an answer true or bound the work: a tuner must leave them alone, and cannot
// reach them. The others were fitted together for cost; docs/search.md says how to fit them again.
#pragma once

#include <array>
#include <bitset>

#include "howbig/search.hpp"
#include "rules.hpp"

namespace howbig::planner {

/// How far a real curve strays from its law, while its cost grows e-fold.
struct Texture {
  double drift;  ///< The share by which its degree changes.
  double steps;  ///< And its level, as at the edge of a cache.
};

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
    double clear_rise = 1.6;     // One reading is a trend if it stands this far above start-up.
    double at_the_limit = 0.97;  // With no trend, the pass below must use this much of the limit.
    int ample_readings = 3;      // Fewer readings than this foresee
    double short_step = 1.25;    // only a size within this factor of the last.
    double far_short = 0.6;      // The chance that the size needs under this share of the limit
    double leniency = 0.75;      // must be below this power of the last pass's share,
    double most_doubt = 0.2;     // and below this, as it may not be on a jagged curve.
    double least_share = 0.8;    // A trend must expect this much of the limit,
    double least_chance = 0.3;   // and give this chance that the bound is below the size,
    double noises = 2;           // or within so many times the noise of it.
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

  /// What is expected of a random cost's logarithm, before it is seen.
  const struct Scatters {
    std::array<double, 4> bends{0, 0.5, 1, 1};  // Its law, as in an Axis: each is as likely.
    double drift = 0.05;            // The share by which its slope changes at each e-fold.
    double level_doubt = 30;        // As good as anything.
    double kinds_apart = 1;         // Kinds of instance differ by about this,
    double kinds_alike = 2;         // and have variances as alike as twice so many runs would show.
    double least_deviation = 0.01;  // No clock is steadier.
    double widening = 0.02;         // The scatter grows by this share at each e-fold,
    double widening_doubt = 0.05;   // give or take this.
    double extremes = 0.1;          // Instances that never fit, or always, count as so many seen.
    double furthest = 100;          // No bound is put beyond this factor from the runs.
  } scatters{};

  /// Which runs of a random cost are read, and how.
  const struct Chances {
    double deepest = 6;              // Sizes more e-folds than this below the top are left out,
    int neighbours = 2;              // by the median of each run and so many on either side.
    int flat_sizes = 3;              // So many of the smallest sizes show the start-up,
    double clear_of_start_up = 1.5;  // and a cost within this factor of it is hidden.
    int warming_steps = 50;          // Of the sampler, before
    int draws = 320;                 // these,
    int last_draws = 1600;           // or these for a verdict,
    int thinning = 16;               // of which one in so many says where cheaper sizes lie.
    double lapse = 0.002;            // No outcome is less likely than this.
    double stuck = 0.25;             // By votes alone: this share may overrun at any size,
    double odds_of_stuck = 0.2;      // with these odds.
    double near_limit = 2.5;         // Overruns above passes more e-folds down are at a cliff.
    /// Of a fall in the chance to fit.
    std::array<double, 6> widths{0.0005, 0.005, 0.025, 0.1, 0.4, 1.6};
  } chances{};

  /// The course of a search under --chance.
  const struct Surveys {
    double stride = 1.25;     // Of the climb,
    Size steep_below = 4096;  // up to where no exponential is still cheap. Then it doubles.
    /// Of the time, by e-folds below the bound.
    std::array<double, 5> shares{0.35, 0.35, 0.18, 0.08, 0.04};
    double grid = 0.015;            // Sizes lie so far apart, and so are shared between tools.
    double refutes = 2;             // The costs' model yields to votes that are e to this likelier.
    int least_runs = 4;             // No verdict rests on fewer near the bound,
    double clear = 3;               // nor one of "max" on odds below e to this,
    double clear_cliff = 5;         // or one that rests on overruns alone, to this.
    int least_in_all = 12;          // Nor does any end with fewer runs,
    int ample_runs = 40;            // and so many that cannot tell either way are at the bound.
    double bearable_crashes = 0.1;  // Of the runs.
    int most_runs = 10000;
  } surveys{};

  /// What keeps a forecast's interval honest, and the runs that inform it within their time.
  const struct Forecasts {
    double error_scale = 0.6;        // Of the trends, so that 90% of intervals hold the bound.
    double least_rise = 1.6;         // Less growth than this above start-up may be noise.
    double chance_to_finish = 0.85;  // Of a scouting run, since one cut short teaches little.
    double step = 4;                 // Each may take this many times the last.
    double blind_step = 1.5;         // Sizes grow at least so fast while growth is hidden.
  } forecasts{};

  /// When a growth law may be claimed.
  const struct Law {
    int least_readings = 3;      // Above start-up. Fewer fit any law,
    double least_span = 5;       // as do costs that span less than this factor.
    double most_bend = 0.2;      // A polynomial bends no more than this.
    double most_error = 0.18;    // In log cost, of each reading that cost
    double near = 0.02;          // this share of the last or more.
    double least_chance = 0.9;   // That the law is of that kind.
    double most_doubt = 0.3;     // Its degree's 90% interval reaches this share either way.
    double nearly_linear = 0.1;  // A degree this near 1 is called linear.
    double small_base = 1.95;    // A smaller base needs more digits to say anything: 1.023^n.
  } law{};

  // ---- These say when a rule applies.

  /// No size is more than this many times the largest that has fitted: a promise of the manual.
  const double longest_jump = 4;

  /// When that promise gives way, for a resource that is counted.
  const struct Leaps {
    double slow_start = 2.5;  // Seconds: loading a framework, which is more than a JVM takes.
    double risk = 0.03;       // The chance with which a leap may be that many times too far.
    double blind = 12;        // Until growth shows, it multiplies the size by this at most.
  } leap{};

  /// When the steps of a table that doubles are sought in miniature.
  const struct Staircases {
    double most_scale = 64;   // Sizes are scaled down by this, or as far as start-up allows.
    double near = 0.08;       // It begins once a pass has used this share of the limit,
    double rough = 0.15;      // and the curve's texture is as rough as this, or it has jumped.
    double alike = 0.1;       // Passes must match their miniatures within this share,
    double least_step = 1.2;  // and a step must multiply the cost by this,
    double exact = 0.02;      // unless they match as closely as this.
  } stairs{};

  /// How the same program's earlier search is followed.
  const struct Retrace {
    double odds = 10;     // Its curve is this much likelier to be shared than a stranger's.
    double cheap = 0.04;  // It is compared at a size that took under this share of its last pass,
    double alike = 0.1;   // and runs alike if its bound would cost the same, to this share.
  } retrace{};

  /// What overrules a trend that misleads.
  const struct Fallbacks {
    int patience = 5;        // So many dear probes may land on one side, and so many may not fit.
    double dear = 0.3;       // A pass is dear from this share of the budget.
    double far_above = 1.1;  // An overrun this many times the last pass was wild,
    double retreat = 0.25;   // and after two, the next size is this share of the way back to it.
  } fallback{};

  /// The laws that a trend tries: each bend with each degree.
  const struct Laws {
    /// From polynomial, through curves that steepen as caches fill, to exponential and factorial.
    std::array<double, 5> bends{0, 0.14, 0.45, 1, 1.4};
    std::array<double, 4> degrees{1, 2, 3, 5};
  } laws{};

  // ---- These bound the work of a decision, and keep its arithmetic finite.

  const struct Work {
    std::size_t kept_whole = 12;          // The top readings all enter a trend; below them,
    std::size_t thinning = 3;             // each gap is wider by one part in this many.
    double negligible = 0.01;             // An explanation this unlikely, beside the best, goes.
    double precision = 1e-5;              // Of a quantile.
    std::uintmax_t most_steps = 100;      // Towards it; about ten are needed.
    std::size_t futures = 256;            // So many stand for a belief,
    std::size_t forecast_futures = 2048;  // or so many where its tails matter.
    double finest_tolerance = 0.001;      // Twice this is the narrowest bracket that is planned.
    int most_planned = 32;                // More workers than this would shorten no wait.
    int rungs = 8;                        // Candidates, evenly spaced up to the likely bound,
    std::array<double, 6> quantiles{0.05, 0.15, 0.28, 0.4, 0.52, 0.7};  // and those near it.
  } work{};

  /// The futures on which every candidate is played out. More take longer, and gain nothing.
  std::size_t first_heat = 48;

  const struct Guards {
    double tiny = 1e-12;          // The least width, variance or divisor.
    double resolution = 1e-9;     // What a reading of 0 stands for, if all are 0.
    double most_folds = 99;       // exp() of this is still far from overflow.
    double tread = 0.02;          // A curve always rises at this share of its usual slope.
    double moment = 0.3;          // Seconds. The work of a run at the bound takes at least so long.
    double longest_overrun = 30;  // Runs at the bound, for one that is not stopped.
  } guards{};

  // ---- These were fitted for cost.

  /// The explanations that a trend tries, and how likely each is before any reading.
  struct Priors {
    /// From exact, through gently bending and stepped, to sharply bending.
    std::array<Texture, 4> textures{
        {{0.0053, 0.0018}, {0.048, 0.014}, {0.036, 0.6}, {0.58, 0.097}}};
    std::array<double, 2> noises{0.019, 0.056};  // Of a duration.
    double counting_noise = 0.07;                // What is counted has this share of those noises.
    double against_degrees = 0.45;               // A degree's odds fall as this power of it.
    double degree_spread = 0.24;                 // The share by which it may be off.
    double exponential_rate = 0.48;  // An exponential's degree is such a one times this times n,
    double exponential_folds = 3.7;  // or times this, if that is less.
    double exponential_sizes = 72;   // Past this size, a hidden exponential is ever less likely.
    double hidden_folds = 2.8;       // Growth that has not shown lies so far below what would.
    double no_start_up = 0.041;      // The odds that flat readings were all work.
  } priors{};

  struct Trends {
    double visible = 0.12;            // Growth shows once it adds this share to start-up,
    double visible_of_limit = 0.001;  // or, if it is counted, this share of the limit.
    double forgetting = 0.41;         // How much a reading fades for each e-fold of later growth.
    double least_degree = 0.14;       // Cost is never expected to stop growing.
  } trend{};

  /// How a program may differ from the one that gave the hints.
  struct Hints {
    std::array<double, 2> spreads{0.17, 1.2};  // In log cost: a rebuild, and a rival.
    double tilt = 0.034;                       // Its degree differs by this share of that,
    double unshared = 0.097;                   // and this share of its texture is its own.
    double odds = 2.3;                         // That it is related at all.
  } hints{};

  /// What is expected of a counted resource beside a slow start.
  struct Batches {
    double against_steep = 2.7;  // It is a polynomial of low and whole degree,
    double exact_batch = 9.9;    // and exact, with these odds.
  } batch{};

  struct Beliefs {
    double cliff_chance = 0.0095;  // Of a cliff that no trend foresees.
    double roughness = 0.26;       // The share of its texture that a drawn curve shows on its way.
    double guess_spread = 0.079;   // A guess is off by about this share,
    double wild_guess = 0.015;     // or, with these odds, by anything.
  } belief{};

  struct Lookaheads {
    double trust = 0.28;           // The share of the trends' errors that is planned with.
    double overhead = 0.003;       // Each probe is charged this share of a run at the bound.
    double trifle = 0.042;         // A probe that costs less than this share is not played out.
    double least_progress = 0.32;  // A candidate covers this share of the way to the likely bound.
    double flat_size = 47;  // While nothing grows, strides are half the longest at this size.
  } lookahead{};

  /// The script that plays searches out.
  struct Script {
    double cheap = 0.18;     // After a run that cost less than this share, and if in doubt,
    double approach = 0.67;  // it goes only this share of the way.
  } script{};

  /// How several workers' sizes are priced. Times are in runs at the bound.
  struct Teams {
    double trust = 0.5;        // The share of the trends' errors that is planned with.
    double machine = 0.003;    // Machine time counts for this share of time waited.
    double least_share = 0.4;  // A candidate covers this share of the way to the likely bound.
    double doubt = 2;          // A pass leaves this times today's, and less as it nears the bound,
    double noises = 3;         // besides so many times the noise.
    double power = 1.5;        // Rounds grow as the logarithm of this power of that doubt,
    double economy = 0.3;      // and fall as this power of the workers.
    double round = 0.6;        // Each takes this, and up to twice as long as passes get dear.
    double lateness = 0.1;     // By about this share, a run ends later than its future says.
    double refutes = 1.5;      // One that has taken this many times as long refutes the trend.
    double overdue = 0.03;     // One that is late goes on for this share of its time so far.
    double restart = 0.003;    // A new run must be this much better than one in flight.
  } team{};
};

/// The planner as released.
inline constexpr Tuning kTuning{};

inline Tuning without(Rule rule) { return {.switched_off = 1ULL << static_cast<int>(rule)}; }

}  // namespace howbig::planner
