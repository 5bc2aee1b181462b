// Tables drawn with bars and a rule below the header, alone or among prose.
#pragma once

#include "table/sheet.hpp"

namespace howbig {

std::vector<Sheet> markdown_sheets(std::string_view text);

}  // namespace howbig
