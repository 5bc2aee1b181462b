// The figures of a report, from which every format is made.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "journal/collection.hpp"

namespace howbig {

/// All the runs of one tool at one size.
struct Instance {
  /// An outcome's name, "inferred" (skipped above an overrun) or "pending".
  std::string status = "pending";
  std::string limited_by{};
  int runs = 0;
  int passes = 0;
  std::optional<double> median_seconds{}, min_seconds{}, max_seconds{}, median_bytes{};
};

/// One tool on one model.
struct Series {
  std::string tool;
  std::string model;
  Amounts budget{};
  /// Its status may also be "pending" or "error". It quotes no output of the target.
  std::optional<Result> limit{};
  std::map<Size, Instance> instances{};  ///< The fixed ones, or all the sizes of a lone search.
  std::map<Size, Instance> measured{};   ///< Every size that was run.
  std::map<std::string, Growth> growth{};
  Strings hardware{};
};

struct Figures {
  Strings tools;
  Strings models;
  std::vector<Series> series;
  Strings notes;
  bool mixed_hardware = false;
};

Figures gather(const Collection& parts);

/// Sorts the values.
std::optional<double> median(std::vector<double>& values);

}  // namespace howbig
