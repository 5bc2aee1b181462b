// Comparing two records, and running one's order again to have a second.
#pragma once

#include "app/study.hpp"
#include "report/compare.hpp"

namespace howbig {

struct Comparison {
  fs::path before;
  fs::path after;
  std::vector<PairComparison> pairs;

  bool holds() const;
};

Comparison compare_records(const fs::path& before, const fs::path& after,
                           const CompareOptions& options);

struct Whereabouts {
  std::optional<fs::path> root;
};

void options(auto& each, Is<Whereabouts> auto& whereabouts) {
  each(whereabouts.root, form::kFolder,
       {Group::record, "root", "where the checkout is now, if it has moved"});
}

struct Rerun {
  fs::path original;
  Destination destination;
  Whereabouts whereabouts;
  Settings changes;  ///< Options of the order to give anew: its cap, and declarations.
  CompareOptions comparing;
  Queueing queueing;
};

struct SearchAgain {
  std::optional<Result> before;
  Answer answer;
  Comparison comparison;
};

struct StudyAgain {
  StudyStanding before;
  StudyOutcome outcome;
  std::optional<Comparison> comparison;  ///< Once its jobs have run.
};

std::variant<SearchAgain, StudyAgain> reproduce(Rerun rerun, Context& context);

}  // namespace howbig
