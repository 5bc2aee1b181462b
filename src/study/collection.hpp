// One search's record or a whole study's, read as a list of parts.
#pragma once

#include <optional>
#include <vector>

#include "record/journal.hpp"

namespace howbig {

struct Part {
  Cell cell;
  std::optional<Record> record;  ///< Nothing until it has been started.
  std::string error{};           ///< Why it could not be, or could not go on.
};

using Collection = std::vector<Part>;

/// A lone record is named after its command. Throws UserError if the folder holds nothing.
Collection read_collection(const fs::path& folder, Depth depth = Depth::whole);
Collection read_cells(const fs::path& folder, const StudyPlan& plan, Depth depth = Depth::whole);

struct Agreement {
  bool holds = true;
  Strings warnings{};        ///< Where tools differ, and where one gave nothing to check.
  std::size_t compared = 0;  ///< The results that at least two tools reported.
};

/// On the metrics that a study wants its tools to agree on.
Agreement check_agreement(const Collection& parts);

}  // namespace howbig
