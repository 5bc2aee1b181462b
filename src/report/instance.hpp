// How each size stands, and what its runs measured.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "record/record.hpp"

namespace howbig {

/// All the runs of one tool at one size.
struct Instance {
  /// An outcome's name or "collapsed"; without runs, "not run" (skipped), "pending" or "error".
  std::string status = "pending";
  std::string limited_by{};
  int runs = 0;
  int passes = 0;
  /// Only for a size that fits. A median counts every run; the others are of the passes.
  std::optional<double> median_seconds{}, min_seconds{}, max_seconds{}, median_bytes{};
  Amounts medians{}, cheapest{};  ///< The same, for every resource and metric.
  std::optional<Fit> fit{};
};

using Instances = std::map<Size, Instance>;

/// Every size that these records ran, judged by the planner's rule. `trials` are their probes.
Instances judge_sizes(const std::vector<const Record*>& records, const std::vector<Trial>& trials);

/// Sorts the values.
std::optional<double> median(std::vector<double>& values);

}  // namespace howbig
