// Brings one tool's records on one model to one account of each size.
#pragma once

#include "report/figures.hpp"

namespace howbig {

/// `parts` are of one tool and one model: its search, its instances, or both.
Series series_of(const Parts& parts);

/// The records of those that have been started.
std::vector<const Record*> records_of(const Parts& parts);

}  // namespace howbig
