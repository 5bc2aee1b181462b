// The situations in which a searcher is measured. Each plays many searches, on all cores.
#pragma once

#include <array>

#include "play.hpp"

namespace howbig::replay {

struct Tally {
  int hits = 0;
  int count = 0;

  void add(bool hit) { *this += {hit ? 1 : 0, 1}; }
  void operator+=(Tally other) { *this = {hits + other.hits, count + other.count}; }
  int misses() const { return count - hits; }
  double share() const { return static_cast<double>(hits) / count; }
};

using Searches = std::vector<Played>;

struct Score {
  double cost = 0;  ///< The geometric mean, in floors.
  double percentile_95 = 0;
  double worst = 0;
  double probes = 0;
  std::size_t most_probes = 0;
  double overshoot = 0;
  Tally right{};
};

Score score(const Searches& searches);

/// One search for each case, in their order. The functions below take these as `plain`.
Searches unaided(const Cases& cases, const Searcher& searcher);
/// With a guess of `factor` times the bound.
Searches guessing(const Cases& cases, const Searcher& searcher, double factor);
/// With the plain search as hints, and other noise.
Searches hinted(const Cases& cases, const Searcher& searcher, const Searches& plain);
/// With a script's search of a related case as hints.
Searches following(const Cases& cases, const Searcher& searcher, Relation relation);
/// Ten values of a parameter of each case, each with the one before as its hints.
Searches frontiers(const Cases& cases, const Searcher& searcher);
/// Of those cases that can have the quirk.
Searches quirky(const Cases& cases, const Searcher& searcher, Quirk quirk);

/// The first pass at a size that needs 10% to 60% of the budget overruns or crashes instead.
Searches one_accident(const Cases& cases, const Searcher& searcher, const Searches& plain,
                      Fit accident);

/// Between these shares of the limit, an accident looks ever more like the bound.
inline constexpr std::array kBands{0.45, 0.60, 0.73, 0.83, 0.92};
using Bands = std::array<Tally, kBands.size() - 1>;

/// Each pass in each band overruns in turn. A hit is a verdict that rests on that one run.
Bands believed(const Cases& cases, const Searcher& searcher, const Searches& plain);

struct Coverage {
  Tally told;        ///< There was a forecast.
  Tally held;        ///< Its interval held the bound.
  double width = 0;  ///< The median of its upper end over its lower.
};

/// Of forecasts that may spend a tenth of the time limit.
Coverage coverage(const Cases& cases);

}  // namespace howbig::replay
