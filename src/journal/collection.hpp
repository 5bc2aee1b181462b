// One search's record or a whole study's, read as a list of parts.
#pragma once

#include <optional>
#include <vector>

#include "journal/journal.hpp"

namespace howbig {

struct Part {
  Cell cell;
  std::optional<Record> record;  ///< Nothing until it has been started.
  std::string error{};           ///< Why it could not be.
};

using Collection = std::vector<Part>;

/// A lone record is named after its command. Throws UserError if the folder holds nothing.
Collection read_collection(const fs::path& folder, Depth depth = Depth::whole);
Collection read_cells(const fs::path& folder, const StudyPlan& plan, Depth depth = Depth::whole);

/// Where tools report different values of a metric that a study wants them to agree on.
Strings disagreements(const Collection& parts);

}  // namespace howbig
