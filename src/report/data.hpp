// A report's figures for other programs, at full precision.
#pragma once

#include "report/figures.hpp"

namespace howbig {

/// One row for each limit, each instance and each warning about agreement. No name becomes a
/// formula in a spreadsheet.
std::string to_csv(const Figures& figures);
std::string to_json_report(const Figures& figures);

/// Every run, whether or not it counts.
std::string probes_to_csv(const Figures& figures);
std::string probes_to_json(const Figures& figures);

}  // namespace howbig
