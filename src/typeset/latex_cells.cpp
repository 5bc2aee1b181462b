#include "typeset/latex_cells.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace howbig {
namespace {

const Typeset kThinSpace{"\\,", 0.17};

// What follows a number's whole digits: ".25" or ".1e-6".
std::string_view tail_of(const Entry& entry) {
  const std::size_t start = entry.text.find_first_of(".e");
  if (entry.kind != Entry::Kind::number || start == entry.text.npos) return {};
  return std::string_view(entry.text).substr(start);
}

Typeset digits_of(const Entry& entry, std::string_view part) {
  const Typeset digits = typeset_numbers(part);
  return entry.is_best ? Typeset{"\\textbf{" + digits.latex + "}", 1.15 * digits.ems} : digits;
}

Typeset left_in_box(const Typeset& content, double ems) {
  return {fmt::format(R"(\makebox[{:.1f}em][l]{{{}}})", ems, content.latex), ems + 0.05};
}

// The most of a column's tails.
struct Tails {
  std::size_t letters = 0;
  double ems = 0;
  bool have_exponent = false;

  void add(const Entry& entry) {
    const std::string_view tail = tail_of(entry);
    letters = std::max(letters, tail.size());
    ems = std::max(ems, digits_of(entry, tail).ems);
    have_exponent = have_exponent || tail.contains("e");
  }
};

// Unseen digits pad it exactly, but no number of them is as wide as an exponent.
Typeset padded_number(const Entry& entry, const Tails& tails) {
  const std::string_view tail = tail_of(entry);
  if (tails.have_exponent) {
    Typeset out = digits_of(entry, entry.text.substr(0, entry.text.size() - tail.size()));
    return out += left_in_box(digits_of(entry, tail), tails.ems);
  }
  Typeset out = digits_of(entry, entry.text);
  if (tail.size() == tails.letters) return out;
  const std::string padding =
      (tail.empty() ? "." : "0") + std::string(tails.letters - tail.size() - 1, '0');
  return out += {"\\phantom{" + padding + "}", ems_of(padding)};
}

Typeset figure_of(const Entry& entry, const Tails& tails) {
  Typeset out = typeset_words(entry.sign);
  if (!entry.sign.empty()) out += kThinSpace;
  return out += entry.kind == Entry::Kind::formula ? typeset_formula(entry.text)
                                                   : padded_number(entry, tails);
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
  Tails tails;
  double box = 0;
  for (const Entry* entry : entries) {
    if (!is_figure(entry)) continue;
    tails.add(*entry);
    box = std::max(box, suffix_of(*entry, lettering).ems);
  }
  std::vector<LatexCell> cells;
  for (const Entry* entry : entries) {
    LatexCell& cell = cells.emplace_back();
    if (is_figure(entry)) {
      cell += figure_of(*entry, tails);
      if (box > 0) cell += left_in_box(suffix_of(*entry, lettering), box);
    } else if (entry != nullptr) {
      const bool is_brief = lettering.is_terse && !entry->brief.empty();
      cell = wrapped_cell(is_brief ? entry->brief : entry->text, "", lettering.room, alignment);
      cell += suffix_of(*entry, lettering);
    }
  }
  return cells;
}

}  // namespace howbig
