// What a record's probes come to.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/text.hpp"
#include "howbig/search.hpp"

namespace howbig {

/// Where a forecast, or a search with a chance, puts the bound.
struct Interval {
  Size estimate = 0;
  Size low = 0;
  Size high = 0;

  bool has_upper_end() const { return high < kLargestSize / 2; }
  bool overlaps(const Interval& other) const { return low <= other.high && other.low <= high; }
};

/// Each has the name that results give as their status.
namespace verdict {

struct Searching {
  static constexpr auto kName = "searching";
  std::optional<Size> next{};
  std::string reason{};
  std::vector<Size> run{};  ///< If there are several workers: all that should be running.
  std::optional<Interval> interval{};
};

/// Said of a live search, and never recorded.
struct Running {
  static constexpr auto kName = "running";
  std::string reason{};
};

struct Unfinished {
  static constexpr auto kName = "unfinished";
  std::string reason{};
};

struct Found {
  static constexpr auto kName = "found";
  std::optional<Interval> interval{};  ///< If a forecast was asked for.
};

struct Max {
  static constexpr auto kName = "max";
  std::optional<Interval> interval{};
};

struct None {
  static constexpr auto kName = "none";
};

struct Failed {
  static constexpr auto kName = "failed";
  Size at = 0;
  std::string reason{};
};

struct Estimated {
  static constexpr auto kName = "estimated";
  Interval interval{};
  std::string reason{};  ///< With a chance: why the interval is not yet within the tolerance.
};

/// Of fixed instances.
struct Done {
  static constexpr auto kName = "done";
};

}  // namespace verdict

using Verdict =
    std::variant<verdict::Searching, verdict::Running, verdict::Unfinished, verdict::Found,
                 verdict::Max, verdict::None, verdict::Failed, verdict::Estimated, verdict::Done>;

/// What the probes prove, whatever the verdict. Found has both ends, and Max the lower.
struct Bracket {
  std::optional<Size> largest{};
  std::optional<Size> over{};
  std::string limited_by{};
};

struct Tally {
  int probes = 0;
  double spent_seconds = 0;
  std::map<std::string, Growth> growth{};
  std::vector<Size> skipped{};  ///< Instances that were not run, as smaller ones overran.
  Strings warnings{};
};

struct Result : Bracket, Tally {
  Verdict verdict{};
  std::optional<double> chance{};
  StringMap computed{};  ///< By --let, at the bound.

  template <class... Verdicts>
  bool is() const {
    return (std::holds_alternative<Verdicts>(verdict) || ...);
  }
  template <class OneVerdict>
  const OneVerdict* as() const {
    return std::get_if<OneVerdict>(&verdict);
  }

  /// Whether resuming would have nothing to do.
  bool is_final() const { return !is<verdict::Searching, verdict::Running, verdict::Unfinished>(); }
  std::string status() const {
    return std::visit([](const auto& held) { return held.kName; }, verdict);
  }
  std::optional<Interval> interval() const {
    return std::visit(
        [](const auto& held) -> std::optional<Interval> {
          if constexpr (requires { held.interval; }) return held.interval;
          return {};
        },
        verdict);
  }
  /// The estimate if there is one, or else the largest size that fits.
  std::optional<Size> bound() const { return interval() ? interval()->estimate : largest; }
};

}  // namespace howbig
