// Tables in LaTeX, Markdown and HTML. Whatever a cell holds stays text.
#pragma once

#include "report/tables.hpp"

namespace howbig {

/// A fragment to \input; it needs the booktabs package.
std::string to_latex(const std::vector<Table>& tables, const Strings& notes);
std::string to_markdown(const std::vector<Table>& tables, const Strings& notes);
std::string to_html(const Table& table);
std::string escape_html(std::string_view text);

}  // namespace howbig
