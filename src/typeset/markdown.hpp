// Tables in Markdown. Whatever an entry holds stays text.
#pragma once

#include "typeset/grid.hpp"

namespace howbig {

std::string to_markdown(const std::vector<Grid>& grids, const Strings& notes);
std::string escape_html(std::string_view text);

}  // namespace howbig
