// One tool on one model, live: its plots with the state of the search drawn in, and its runs.
#pragma once

#include "base/json.hpp"
#include "study/collection.hpp"

namespace howbig {

/// `parts` are all of one tool and one model.
Json series_data(const Collection& parts);

}  // namespace howbig
