// The figures of a report, from which every format is made.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "order/variables.hpp"
#include "report/instance.hpp"
#include "study/collection.hpp"

namespace howbig {

/// One tool on one model.
struct Series {
  std::string tool;
  std::string model;
  Amounts budget{};
  std::optional<Result> limit{};  ///< It quotes no output of the target.
  std::optional<Gap> gap{};       ///< Stands in for the limit's verdict.
  Instances instances{};          ///< The fixed ones, or all the sizes of a lone search.
  Instances measured{};           ///< Every size that was run.
  std::map<std::string, Growth> growth{};
  Strings hardware{};
  Strings warnings{};
  bool mixed_builds = false;
  const Cell* cell = nullptr;  ///< One of its parts'.
  Formulas formulas{};
  FileRuns files{};
  std::vector<Trial> draws{};  ///< Every run, if each was of another instance.
};

struct Figures {
  Strings tools;
  Strings models;
  std::vector<Series> series;
  Strings agreement;   ///< The warnings that concern several tools.
  Strings conditions;  ///< The budget and the machine, where there is one of each, as sentences.
  Strings caveats;     ///< Where there are several, and every warning.
  bool mixed_hardware = false;

  Strings notes() const {
    Strings all = conditions;
    all.insert(all.end(), caveats.begin(), caveats.end());
    return all;
  }
};

/// The figures point into the parts.
Figures gather(const Collection& parts);

}  // namespace howbig
