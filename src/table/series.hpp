// From rows to runs, and from runs to series.
#pragma once

#include "table/columns.hpp"

namespace howbig {

inline constexpr std::size_t kMostSeries = 1000;

/// As a value, takes every row, and makes those that differ in the column repeats of one another.
inline constexpr std::string_view kAnyValue = "*";

/// Throws UserError, with the values that there are, if it leaves none of the rows.
std::vector<const Row*> select_rows(const Sheet& sheet, std::size_t size_column,
                                    const TableQuery& query);

/// "--where method=fast"
std::string where_option(std::string_view title, std::string_view value);

/// Of the rows that are selected and have been run. They point into the sheet.
std::vector<TableRun> read_runs(const Sheet& sheet, const Columns& columns, const TableQuery& query,
                                Strings& warnings);

struct RunGroup {
  /// Titles and values: as few as tell it from the others.
  std::vector<std::pair<std::string, std::string>> labels{};
  std::vector<TableRun> runs{};
};

/// At least one group, in the order of their first rows. Throws UserError if they are too many.
std::vector<RunGroup> split_series(std::vector<TableRun> runs, const Sheet& sheet,
                                   const Columns& columns, const Amounts& budget);

}  // namespace howbig
