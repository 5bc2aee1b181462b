// A table's entries in LaTeX, each with its width, so that a layout can be chosen.
#pragma once

#include "typeset/grid.hpp"
#include "typeset/latex_text.hpp"

namespace howbig {

struct LatexCell : Typeset {
  std::size_t lines = 1;
};

/// A heading or a name, on as many lines as it takes.
LatexCell wrapped_cell(std::string_view text, std::string_view marks, double room, char alignment);

/// How a table's entries are set.
struct Lettering {
  const Footnotes& footnotes;
  bool is_terse;  ///< Without spreads, and with words in brief.
  double room;    ///< Words that are wider than this are wrapped.
};

/// One column, padded so that its decimal points and whatever follows them line up. A null entry
/// gives an empty cell.
std::vector<LatexCell> column_cells(const std::vector<const Entry*>& entries,
                                    const Lettering& lettering, char alignment);

}  // namespace howbig
