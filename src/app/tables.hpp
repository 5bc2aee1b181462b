// What a user's own table of runs says: the size to run next, or a forecast. Nothing is run.
#pragma once

#include "app/search.hpp"
#include "table/table.hpp"

namespace howbig {

/// Which of a table's columns and rows to read.
struct Selection {
  Pairs columns;
  Pairs wanted;

  /// Throws UserError if any was chosen, for where no table is read.
  void refuse_any() const;
};

void options(auto& each, Is<Selection> auto& selection) {
  const Form<Pairs::value_type> kPair{Shape::text, "ROLE=TITLE", parse_pair};
  each(selection.columns, kPair,
       {Group::table, "column", "the size, time, cpu, memory, gpu-memory or outcome"});
  each(selection.wanted, kPair.labelled("TITLE=VALUE"),
       {Group::table, "where", "read only the rows with this value"});
}

struct SeriesAnswer : Answer {
  Pairs values;      ///< The titles and values that tell it from the table's other series.
  std::string name;  ///< "fast", or "fast threads=4". Empty for a table's only series.
};

/// The budget, sizes and effort of a request, which may hold no share of a machine.
Problem table_problem(const Request& request, const Selection& selection);

/// At least one series, judged against the budget.
std::vector<RunSeries> read_series(const fs::path& table, const Selection& selection,
                                   const Amounts& budget);

/// Throws UserError, with the options that choose each, if the table has several series.
/// With `workers`, also all that should be running.
Answer next_size(const fs::path& table, const Selection& selection, const Problem& problem,
                 std::optional<int> workers = {});
std::vector<SeriesAnswer> forecast_each(const fs::path& table, const Selection& selection,
                                        const Problem& problem);
/// How each series stands; without a problem, only its tally.
std::vector<SeriesAnswer> judge_each(const fs::path& table, const Selection& selection,
                                     const std::optional<Problem>& problem);

}  // namespace howbig
