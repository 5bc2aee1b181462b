// How each part of a study stands.
#pragma once

#include "cli/terminal.hpp"
#include "study/collection.hpp"

namespace howbig {

std::string study_text(const Collection& parts, const fs::path& folder, const Agreement& agreement);
std::string study_json(const Collection& parts, const fs::path& folder, const Agreement& agreement);
/// Those of every part, under its name, and those of the agreement.
Strings study_warnings(const Collection& parts, const Agreement& agreement);

}  // namespace howbig
