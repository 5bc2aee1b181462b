// Brings one tool's records on one model to one account of each size.
#pragma once

#include "report/figures.hpp"

namespace howbig {

/// `parts` are of one tool and one model: its search, its instances, or both.
Series series_of(const std::vector<const Part*>& parts);

/// The records of those that have been started.
std::vector<const Record*> records_of(const std::vector<const Part*>& parts);

void add_once(Strings& list, const std::string& item);

}  // namespace howbig
