// What the commands that read a user's own table have in common.
#pragma once

#include "cli/command.hpp"
#include "record/record.hpp"
#include "table/table.hpp"

namespace howbig {

/// A command's options with --column and --where among them.
std::vector<Option> with_table_options(std::vector<Option> options);
/// Throws UserError if either was given.
void refuse_table_options(const Settings& settings);

/// The series of a table that --column and --where leave; at least one.
std::vector<RunSeries> table_series(const fs::path& path, const Settings& settings,
                                    const Amounts& budget);
/// Throws UserError, with the options that choose each, if there are several.
RunSeries only_series(std::vector<RunSeries> series);

/// "fast", or "fast threads=4". Empty for a table's only series.
std::string series_name(const RunSeries& series);
/// Moves its probes into a record that has no folder.
Record take_record(RunSeries& series, const Amounts& budget);

}  // namespace howbig
