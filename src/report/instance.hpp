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

/// All the runs of one tool at one size.
struct Instance {
  std::variant<Gap, Outcome> status = Gap::pending;
  std::string limited_by{};
  int runs = 0;
  int passes = 0;
  /// Only for a size that fits. A median counts every run; the others are of the passes.
  std::optional<double> median_seconds{}, min_seconds{}, max_seconds{}, median_bytes{};
  Amounts medians{}, cheapest{};  ///< The same, for every resource and metric.
  std::optional<Fit> fit{};
  bool is_random = false;  ///< Each run was of another instance.

  bool is(auto wanted) const { return status == decltype(status)(wanted); }
  std::string status_name() const {
    return std::visit([](auto held) { return name_of(held); }, status);
  }
};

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
