// The figures of a report, from which every format is made.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "order/variables.hpp"
#include "report/instance.hpp"
#include "study/agreement.hpp"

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
  Strings errors{};  ///< Why its jobs could not start or go on.
  bool mixed_builds = false;
  Parts parts{};
  Formulas formulas{};
  FileRuns files{};
  std::vector<Trial> draws{};  ///< Every run, if each was of another instance.
  bool is_sharp = false;       ///< No size is allowed between the two of its proof.
  Strings footnotes{};         ///< For wherever its figures stand.
  std::size_t place = 0;       ///< Among the report's series.

  const Cell& cell() const { return parts.front()->cell; }
  /// The runs of the largest size that fits, unless the limit is an estimate.
  const Instance* at_limit() const {
    const bool has_run = limit && limit->largest == limit->bound() && draws.empty() &&
                         measured.contains(limit->largest.value_or(-1));
    return has_run ? &measured.at(*limit->largest) : nullptr;
  }
  /// "old on ring"
  std::string name() const { return model.empty() ? tool : tool + " on " + model; }
  /// For the page: to its runs, or to those of one size or file.
  std::string link(const std::string& subject = {}) const {
    return std::to_string(place) + "/" + subject;
  }
};

/// A warning, and the places of the series that it concerns.
using Warning = std::pair<std::string, std::vector<std::size_t>>;

/// Conditions, caveats and ties are sentences.
struct Figures {
  Strings tools;
  Strings models;
  Strings metrics;  ///< All that any run reported, by name.
  std::vector<Series> series;
  Agreement agreement;
  Strings conditions;  ///< The budget and the machine, where there is one of each.
  Strings caveats;     ///< Where there are several, and where the tools do not agree.
  Strings ties;
  std::vector<Warning> warnings;
  bool mixed_hardware = false;

  std::size_t place_of(const std::string& tool) const;
  /// The series of each model, in the order of `models`.
  std::vector<std::vector<const Series*>> by_model() const;
  /// What concerns no one series: the conditions and the caveats.
  Strings general_notes() const;
  /// Those, the ties and the warnings.
  Strings notes() const;

  /// Calls `visit(series, part, probe)` for every run, whether or not it counts.
  template <class Visit>
  void for_each_probe(Visit visit) const {
    for (const Series& each : series) {
      for (const Part* part : each.parts) {
        if (!part->record) continue;
        for (const Probe& probe : part->record->probes) visit(each, *part, probe);
      }
    }
  }
};

/// The figures point into the parts.
Figures gather(const Collection& parts, Agreement agreement = {});

}  // namespace howbig
