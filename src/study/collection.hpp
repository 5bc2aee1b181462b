// One search's record or a whole study's, read as a list of parts.
#pragma once

#include <optional>
#include <vector>

#include "record/journal.hpp"

namespace howbig {

enum class JobState { queued, running, stopped, done, error };
constexpr auto names_of(JobState) {
  return std::array{"queued", "running", "stopped", "done", "error"};
}

struct Part {
  Cell cell;
  std::optional<Record> record;  ///< Nothing until it has been started.
  JobState state = JobState::done;
  std::string error{};  ///< Why it could not start, or could not go on.

  const Result* result() const { return record && record->result ? &*record->result : nullptr; }
};

using Collection = std::vector<Part>;
using Parts = std::vector<const Part*>;

/// With Depth::ends, a search that has a result comes without its probes.
Part read_part(const fs::path& study, const Cell& cell, Depth depth = Depth::whole);
Collection read_parts(const fs::path& study, const std::vector<Cell>& cells,
                      Depth depth = Depth::whole);
/// A lone record is named after its command.
Cell lone_cell(const Header& header);
/// Throws UserError if the folder holds nothing.
Collection read_collection(const fs::path& folder);

/// The jobs that one tool's files were dealt to make one group, and any other part is alone.
std::vector<Parts> by_kin(const Collection& parts);

/// With one part for each such group, and just the probes asked for.
Collection with_files_gathered(Collection parts);

}  // namespace howbig
