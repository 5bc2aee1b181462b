// Whether two records, or two studies, tell the same story.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "environment/facts.hpp"
#include "order/forms.hpp"
#include "report/score.hpp"

namespace howbig {

struct CompareOptions {
  std::optional<double> allow;  ///< The share by which a bound may shrink; any, if not given.
  /// Stands in for `allow` where two proven bounds are comparable.
  std::optional<double> allow_if_comparable;
  Strings facts;  ///< Patterns of the facts that count; if empty, the usual ones.
  Strings ignored;
  Strings agree;  ///< Metrics that must be equal, besides those that a study names.
};

void options(auto& each, Is<CompareOptions> auto& chosen) {
  constexpr auto kPatterns = form::kList.labelled("PATTERN");
  using enum Group;
  each(chosen.allow, form::kShare,
       {comparison, "allow", "exit 1 if a bound shrank by more than this: 5%"});
  each(chosen.agree, form::kList.labelled("METRIC"),
       {comparison, "agree", "exit 1 if this metric differs", Option::kRepeats});
  each(chosen.facts, kPatterns,
       {comparison, "facts", "the facts that must match for timings to compare", Option::kRepeats});
  each(chosen.ignored, kPatterns, {comparison, "ignore", "facts that need not", Option::kRepeats});
}

struct Difference {
  Subject subject;
  std::string text;
  bool counts;  ///< Against the results' holding.
};

struct TimingRatio {
  Subject subject;
  std::string measure;
  double before;
  double after;
};

struct PairComparison {
  std::string name;
  std::optional<Result> before{};  ///< Nothing if only the other side has this record.
  std::optional<Result> after{};
  std::optional<std::array<Score, 2>> scores{};  ///< On the files that both have run.
  std::optional<double> allowed{};
  bool shrank = false;  ///< By more than that.
  int common_sizes = 0;
  Strings equal{};      ///< The checksums and metrics that are the same at every common size.
  Strings unchecked{};  ///< Metrics that were to agree, and that neither side reports.
  std::vector<Difference> differences{};
  std::vector<TimingRatio> timings{};
  Strings order_changes{};
  std::vector<FactChange> fact_changes{};
  Strings
      incomparable{};  ///< The facts, or the budget, that keep bounds and timings from comparing.

  bool holds() const;
};

std::vector<PairComparison> compare(Collection before, Collection after,
                                    const CompareOptions& options);

}  // namespace howbig
