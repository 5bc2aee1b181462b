// One search of one case, and how it went.
#pragma once

#include "cases.hpp"
#include "tuning.hpp"

namespace howbig::replay {

using Trials = std::vector<Trial>;
using Searcher = std::function<Decision(const Problem&, const Trials&)>;

Searcher planned(const planner::Tuning& tuning);
/// Doubles until a run does not fit, and then halves the gap.
Decision bisection(const Problem& problem, const Trials& trials);
/// Follows the slope of the two largest passes in log-log, at most doubling: a good script.
Decision secant(const Problem& problem, const Trials& trials);
/// Starts at the bound, and steps whichever way noise sends it: the least that a search can cost.
Searcher told(Size bound);

struct Played {
  std::string name;
  Problem problem;
  Trials trials;
  Decision verdict;
  double cost = 0;        ///< In floors.
  double overshoot = 0;   ///< The largest size run, over the first that does not fit.
  bool right = false;     ///< It ended, on a verdict that the curve bears out.
  bool in_a_dip = false;  ///< The upper end of its proof needs less than the lower.
};

/// The case's next run of size n, with the noise that it always has at that attempt.
Trial draw(const Case& c, Size n, const Trials& before);

/// The case's problem, with a guess of `factor` times the bound.
Problem with_guess(const Case& c, double factor);
/// And with the probes that secant() makes on another case.
Problem with_hints(const Case& c, const Case& earlier);

/// A search with more clearly never ends.
inline constexpr std::size_t kMostProbes = 1000;

Played judged(const Case& c, const Problem& problem, Trials trials, const Decision& verdict,
              double seconds, Size highest);

/// Goes on from `trials` until there is a verdict, or clearly never will be.
Played play(const Case& c, const Searcher& searcher, const Problem& problem, Trials trials = {});

/// Plays a search again, in which the pass at `place` goes wrong for no fault of the target's.
Played spoil(const Case& c, const Searcher& searcher, const Played& played, std::size_t place,
             Fit accident);

}  // namespace howbig::replay
