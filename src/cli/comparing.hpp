// What `compare` and `reproduce` have in common.
#pragma once

#include "cli/command.hpp"
#include "report/compare.hpp"

namespace howbig {

std::vector<Option> comparison_options();
CompareOptions parse_comparison_options(const Settings& settings);

/// Prints how two folders compare. Returns 0 if the results hold, and 1 if not.
int show_comparison(const fs::path& before, const fs::path& after,
                    const std::vector<PairComparison>& pairs, const Arguments& arguments);

}  // namespace howbig
