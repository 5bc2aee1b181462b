// Deals a model's files out to jobs, so that they spread over workers.
#pragma once

#include "record/study_plan.hpp"

namespace howbig {

/// The same cells, with each of files split up. A file stays in the job that `earlier` gave it.
std::vector<Cell> deal_files(std::vector<Cell> cells, const std::vector<Cell>& earlier);

}  // namespace howbig
