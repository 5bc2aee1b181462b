// How each size stands, and what its runs measured.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "study/collection.hpp"

namespace howbig {

/// Why a report shows no outcome for a size, or no verdict for a search.
enum class Gap { pending, error, not_run, collapsed, disputed };
constexpr auto names_of(Gap) {
  return std::array{"pending", "error", "not run", "collapsed", "disputed"};
}

/// For what a part has not run.
Gap gap_of(const Part& part);

/// Of one resource or metric, over the runs of an instance.
struct Reading {
  std::optional<double> median;  ///< It counts every run, so there is none unless most passed.
  double least;                  ///< These are of the passes.
  double most;
};

/// All the runs of one tool at one size.
struct Instance {
  std::variant<Gap, Outcome> status = Gap::pending;
  std::string limited_by{};
  int runs = 0;
  int passes = 0;
  int runs_to_come = 0;
  std::map<std::string, Reading, std::less<>> readings{};  ///< Only for a size that fits.
  Scalars constants{};  ///< The metrics that every pass reported alike, exactly.
  std::optional<Fit> fit{};
  bool is_random = false;  ///< Each run was of another instance.

  bool is(auto wanted) const { return status == decltype(status)(wanted); }
  const Reading* reading(std::string_view name) const {
    const auto found = readings.find(name);
    return found != readings.end() ? &found->second : nullptr;
  }
  std::optional<double> median_of(std::string_view name) const {
    return reading(name) != nullptr ? reading(name)->median : std::nullopt;
  }
  /// What every run would report for it, or null.
  const Scalar* constant(std::string_view name) const;
  /// Its constant value, or else its median.
  std::optional<Scalar> metric(std::string_view name) const;
  /// Each that has either.
  Scalars metrics() const;
  std::string status_name() const {
    return std::visit([](auto held) { return name_of(held); }, status);
  }
};

/// Notes how many of its repeats have yet to run. What has never passed gets none.
void expect_repeats(Instance& instance, int repeats);

using Instances = std::map<Size, Instance>;

/// Every size that these records ran, judged by the planner's rule. `trials` are their probes.
Instances judge_sizes(const std::vector<const Record*>& records, const std::vector<Trial>& trials);

/// The same for random instances: a size fits if that share of its runs did.
Instances count_solved(const std::vector<const Record*>& records, double chance);

using FileRuns = std::map<std::string, Instance>;
/// Each file that these parts were dealt, whether or not it has run.
FileRuns judge_files(const Parts& parts);

/// Sorts the values.
std::optional<double> median(std::vector<double>& values);

}  // namespace howbig
