#include "typeset/latex_cells.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace howbig {
namespace {

const Typeset kThinSpace{"\\,", 0.17};

// With the point.
std::size_t decimals_of(const Entry& entry) {
  const bool has_decimals =
      entry.kind == Entry::Kind::number && contains(entry.text, ".") && !contains(entry.text, "e");
  return has_decimals ? entry.text.size() - entry.text.find('.') : 0;
}

Typeset figure_of(const Entry& entry, std::size_t decimals) {
  Typeset out = typeset_words(entry.sign);
  if (!entry.sign.empty()) out += kThinSpace;
  if (entry.kind == Entry::Kind::formula) return out += typeset_formula(entry.text);
  Typeset digits = typeset_numbers(entry.text);
  if (entry.is_best) digits = {"\\textbf{" + digits.latex + "}", 1.15 * digits.ems};
  out += digits;
  if (const std::size_t own = decimals_of(entry); own < decimals && !contains(entry.text, "e")) {
    const std::string padding = (own == 0 ? "." : "0") + std::string(decimals - own - 1, '0');
    out += {"\\phantom{" + padding + "}", ems_of(padding)};
  }
  return out;
}

Typeset suffix_of(const Entry& entry, const Lettering& lettering) {
  constexpr double kScriptSize = 0.94;
  Typeset out = typeset_marks(lettering.footnotes.marks(entry));
  Typeset small;
  for (const std::string& part :
       {lettering.is_terse ? "" : replace_all(entry.spread, " ", ""), entry.aside}) {
    if (!part.empty()) (small += kThinSpace) += typeset_numbers(part);
  }
  if (!small.latex.empty()) out += {"{\\scriptsize" + small.latex + "}", kScriptSize * small.ems};
  return out;
}

}  // namespace

LatexCell wrapped_cell(std::string_view text, std::string_view marks, double room, char alignment) {
  const Typeset raised = typeset_marks(marks);
  Strings lines = wrap(printable(text), room);
  double widest = ems_of(lines.back()) + raised.ems;
  for (std::string& line : lines) {
    widest = std::max(widest, ems_of(line));
    line = escape_latex(line);
  }
  lines.back() += raised.latex;
  if (lines.size() == 1) return {{lines.front(), widest}};
  // Headings rest on their rule, and a row's name hangs from its figures.
  const bool is_heading = alignment != 'l';
  return {{fmt::format(R"(\begin{{tabular}}[{}]{{@{{}}{}@{{}}}}{}\end{{tabular}})",
                       is_heading ? 'b' : 't', alignment, join(lines, "\\\\")),
           widest},
          lines.size()};
}

std::vector<LatexCell> column_cells(const std::vector<const Entry*>& entries,
                                    const Lettering& lettering, char alignment) {
  const auto is_figure = [](const Entry* entry) {
    return entry != nullptr && entry->kind != Entry::Kind::words;
  };
  std::size_t decimals = 0;
  double box = 0;
  for (const Entry* entry : entries) {
    if (!is_figure(entry)) continue;
    decimals = std::max(decimals, decimals_of(*entry));
    box = std::max(box, suffix_of(*entry, lettering).ems);
  }
  std::vector<LatexCell> cells;
  for (const Entry* entry : entries) {
    LatexCell& cell = cells.emplace_back();
    if (is_figure(entry)) {
      cell += figure_of(*entry, decimals);
      if (box == 0) continue;
      cell +=
          {fmt::format(R"(\makebox[{:.1f}em][l]{{{}}})", box, suffix_of(*entry, lettering).latex),
           box + 0.05};
    } else if (entry != nullptr) {
      const bool is_brief = lettering.is_terse && !entry->brief.empty();
      cell = wrapped_cell(is_brief ? entry->brief : entry->text, "", lettering.room, alignment);
      cell += suffix_of(*entry, lettering);
    }
  }
  return cells;
}

}  // namespace howbig
