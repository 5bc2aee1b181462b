// What the commands that start or continue one search have in common.
#pragma once

#include "app/opening.hpp"
#include "cli/command.hpp"

namespace howbig {

/// Every option of an order, with --out, --resume and --dry-run.
std::vector<Option> search_options();

/// The probes of --from.
std::vector<Trial> hints_from(const Settings& settings);

/// Runs it to its result, showing progress, and returns the record.
Record carry_out(Opening opening, const Arguments& arguments);

/// `run`, and `forecast` of a command. Returns the exit status.
int start_search(const Arguments& arguments, std::string_view kind);

}  // namespace howbig
