// How each part of a study stands.
#pragma once

#include "cli/terminal.hpp"
#include "journal/collection.hpp"

namespace howbig {

/// These need only the ends of each record.
std::string study_text(const Collection& parts, const fs::path& folder);
std::string study_json(const Collection& parts, const fs::path& folder, const Strings& warnings);

}  // namespace howbig
