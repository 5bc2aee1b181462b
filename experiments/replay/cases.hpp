// The programs that are searched in virtual time: a cost curve, a budget and some noise.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "howbig/search.hpp"

namespace howbig::replay {

using Curve = std::function<double(double size)>;

enum class Source {
  measured,
  held_out,  ///< Measured too, and kept from the tuner.
  smooth,
  awkward,
  batch,  ///< Memory is a base and a power of the size, and time is mostly start-up.
};

/// What an earlier search, whose probes are hints, was of.
enum class Relation { rebuild, rival, third_of_budget, unrelated };

/// What else a target may do, which no curve shows.
enum class Quirk {
  none,
  reads_cpu,      ///< Its runs come with CPU time, as under `howbig run`. A table's often do not.
  finishes,       ///< An overrun goes on to its end, for up to ten times the limit.
  invalid_start,  ///< It crashes on its three smallest sizes.
  own_cap,        ///< It refuses sizes above a third of its bound, with a message.
  crashes,        ///< It crashes on those.
  wraps,          ///< It keeps its size in 32 bits.
};

/// No run strays further from its curve than this many standard deviations.
inline constexpr double kWildest = 3.5;

struct Case {
  std::string name;    ///< Seeds the noise.
  std::string family;  ///< The program, or the kind of generated curve.
  Source source;
  Curve seconds;
  double time_limit;
  double noise;  ///< The standard deviation of log(seconds) between runs.
  Size first = 1;
  Curve bytes{};  ///< Only if memory is limited too.
  double memory_limit = 0;
  Quirk quirk = Quirk::none;
  Size bound = 0;  ///< Without noise, it fits and the next size does not.

  Problem problem() const;
  /// `luck` is in standard deviations, and slows the run if above 0.
  Trial run(Size n, double luck = 0) const;
  /// The seconds that the two runs of the proof take.
  double floor() const;
  double share_of_budget(const Trial& trial) const;
};

using Cases = std::vector<Case>;

/// Each seed gives other noise, and other generated curves.
Cases suite(const std::vector<int>& seeds);

/// The programs of one file like curves/measured.json.
Cases recorded(const std::string& path, int seed);
/// Two kinds of memory budget that are scored apart from the suite.
Cases batches(const std::vector<int>& seeds);
Cases doubling_tables(const std::vector<int>& seeds);

/// A case that is so related to `c`. An unrelated one is taken from `others`.
Case relative(Relation relation, const Case& c, const Cases& others);

/// With a parameter from 1 up, whose power multiplies the work.
Case at_value(int value, Case c);

/// The same case with a quirk, and the bound that it then has.
Case with(Quirk quirk, Case plain);

inline Cases only(Cases cases, const std::function<bool(const Case&)>& wanted) {
  std::erase_if(cases, std::not_fn(wanted));
  return cases;
}

}  // namespace howbig::replay
