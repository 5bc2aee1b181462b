#include "report/markup.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace howbig {
namespace {

std::string escape_latex_ascii(std::string_view text) {
  static const std::map<char, std::string_view> kCommands{{'\\', R"(\textbackslash{})"},
                                                          {'^', R"(\textasciicircum{})"},
                                                          {'~', R"(\textasciitilde{})"},
                                                          {'<', R"(\textless{})"},
                                                          {'>', R"(\textgreater{})"},
                                                          {'|', R"(\textbar{})"},
                                                          {'`', R"(\textasciigrave{})"},
                                                          {'"', R"(\texttt{"})"},
                                                          {'\'', R"(\textquotesingle{})"},
                                                          {'[', "{[}"},
                                                          {'*', "{*}"}};
  std::string escaped;
  for (const char c : text) {
    if (c == '-' && escaped.ends_with('-')) escaped += "{}";  // Two would make a dash.
    if (contains("&%$#_{}", {&c, 1})) escaped += '\\';
    escaped += kCommands.contains(c) ? kCommands.at(c) : std::string_view(&c, 1);
  }
  return escaped;
}

// pdflatex stops at a character that it has no font for; there, such a one shows its code point.
constexpr std::string_view kUnicodeMacro =
    R"(\providecommand{\howbigtext}[2]{\ifdefined\Umathcode#1\else\expandafter\howbigeach#2\relax\relax\fi})"
    "\n"
    R"(\providecommand{\howbigeach}[2]{\ifx\relax#2\else\ifcsname u8:\detokenize{#1}\endcsname#1\else{[U+#2]}\fi\expandafter\howbigeach\fi})"
    "\n";

std::string escape_latex_unicode(const std::string& run) {
  static const StringMap kSymbols{
      {"±", R"($\pm$)"}, {"≥", R"($\geq$)"}, {"≈", R"($\approx$)"}, {"–", "--"}, {"µ", R"($\mu$)"}};
  if (const auto symbol = kSymbols.find(run); symbol != kSymbols.end()) return symbol->second;
  std::string pairs;
  for (std::size_t at = 0; const char32_t point : code_points(run)) {
    const std::size_t length = point < 0x800 ? 2 : (point < 0x10000 ? 3 : 4);
    pairs += fmt::format("{{{}}}{{{:04X}}}", run.substr(at, length), static_cast<unsigned>(point));
    at += length;
  }
  return fmt::format(R"(\howbigtext{{{}}}{{{}}})", run, pairs);
}

std::string escape_latex(std::string_view raw) {
  const std::string text = printable(raw);
  const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
  std::string escaped;
  for (auto from = text.begin(); from != text.end();) {
    const auto to =
        std::find_if(from, text.end(), [&](char c) { return is_ascii(c) != is_ascii(*from); });
    const std::string run(from, to);
    escaped += is_ascii(*from) ? escape_latex_ascii(run) : escape_latex_unicode(run);
    from = to;
  }
  return escaped;
}

std::string escape_markdown(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (contains("\\`*_[]|~$", {&c, 1})) escaped += '\\';
    escaped += contains("<>&", {&c, 1}) ? escape_html({&c, 1}) : std::string(1, c);
  }
  return escaped;
}

Strings each(const Strings& texts, std::string (*escape)(std::string_view)) {
  Strings escaped;
  for (const std::string& text : texts) escaped.push_back(escape(text));
  return escaped;
}

std::string latex_table(const Table& table) {
  std::string out =
      fmt::format("\\begin{{tabular}}{{{}{}}}\n\\toprule\n", std::string(table.label_columns, 'l'),
                  std::string(table.header.size() - table.label_columns, 'r'));
  if (!table.groups.empty()) {
    out += std::string(table.shared_columns - 1, '&');
    std::string rules;
    for (std::size_t first = table.shared_columns + 1; const std::string& group : table.groups) {
      out += fmt::format(R"( & \multicolumn{{{}}}{{c}}{{{}}})", table.group_width(),
                         escape_latex(group));
      rules += fmt::format(R"(\cmidrule(lr){{{}-{}}})", first, first + table.group_width() - 1);
      first += table.group_width();
    }
    out += " \\\\\n" + rules + "\n";
  }
  out += join(each(table.header, escape_latex), " & ") + " \\\\\n\\midrule\n";
  const bool has_runs_of_rows = table.shared_columns > table.label_columns;
  for (const std::vector<TableCell>* above = nullptr; const auto& row : table.rows) {
    Strings cells;
    bool same_labels = above != nullptr;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const TableCell& cell = row[column];
      if (column < table.label_columns) {
        same_labels = same_labels && cell.text == (*above)[column].text;
      }
      cells.push_back(escape_latex(cell.text));
      if (!cell.formula.empty()) cells.back() += "$" + replace_all(cell.formula, "^", "^{") + "}$";
      if (!cell.margin.empty()) cells.back() += "\\,$\\pm$" + cell.margin;
      if (column < table.label_columns && same_labels) cells.back().clear();
    }
    if (has_runs_of_rows && above != nullptr && !same_labels) out += "\\addlinespace\n";
    out += join(cells, " & ") + " \\\\\n";
    above = &row;
  }
  return out + "\\bottomrule\n\\end{tabular}\n";
}

}  // namespace

std::string escape_html(std::string_view text) {
  std::string escaped = replace_all(printable(text), "&", "&amp;");
  for (const auto& [from, to] : {std::pair{"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}}) {
    escaped = replace_all(std::move(escaped), from, to);
  }
  return escaped;
}

std::string to_latex(const std::vector<Table>& tables, const Strings& notes) {
  // A line for each note, as TeX cannot read a line of any length.
  const std::string small_print = join(each(notes, escape_latex), "\n");
  std::string body;
  for (const Table& table : tables) {
    body += fmt::format("{}% {}\n{}\\par\\smallskip{{\\footnotesize {}\n{}\\par}}\n",
                        body.empty() ? "" : "\n\\bigskip\n", table.title, latex_table(table),
                        escape_latex(table.legend), small_print);
  }
  if (tables.empty()) body = fmt::format("{{\\footnotesize {}\\par}}\n", small_print);
  return fmt::format("% Made by howbig report. Needs \\usepackage{{booktabs}}.\n{}{}",
                     contains(body, "\\howbigtext") ? kUnicodeMacro : "", body);
}

std::string to_markdown(const std::vector<Table>& tables, const Strings& notes) {
  std::string out;
  const auto add_row = [&](const Strings& cells) { out += "| " + join(cells, " | ") + " |\n"; };
  for (const Table& table : tables) {
    out += "## " + table.title + "\n\n";
    add_row(each(table.flat_header(), escape_markdown));
    Strings alignments(table.label_columns, ":--");
    alignments.resize(table.header.size(), "--:");
    add_row(alignments);
    for (const auto& row : table.rows) {
      Strings cells;
      for (const TableCell& cell : row) cells.push_back(escape_markdown(cell.plain()));
      add_row(cells);
    }
    out += "\n" + escape_markdown(table.legend) + "\n\n";
  }
  for (const std::string& note : notes) out += "- " + escape_markdown(note) + "\n";
  return out;
}

std::string to_html(const Table& table) {
  std::string out = "<h2>" + table.title + "</h2>\n<div class=scroll><table class=sortable><thead>";
  if (!table.groups.empty()) {
    out += fmt::format("<tr><td colspan={}>", table.shared_columns);
    for (const std::string& group : table.groups) {
      out += fmt::format("<th colspan={} class=group>{}</th>", table.group_width(),
                         escape_html(group));
    }
  }
  const auto alignment = [&](std::size_t column) {
    return column < table.label_columns ? " class=label" : "";
  };
  out += "<tr>";
  for (std::size_t column = 0; const std::string& title : table.header) {
    out += fmt::format("<th{}>{}</th>", alignment(column++), escape_html(title));
  }
  out += "</thead><tbody>\n";
  for (const auto& row : table.rows) {
    out += "<tr>";
    for (std::size_t column = 0; const TableCell& cell : row) {
      out += fmt::format("<td{}{}>{}</td>", alignment(column++),
                         cell.rank ? fmt::format(" data-rank={}", *cell.rank) : "",
                         escape_html(cell.plain()));
    }
    out += "\n";
  }
  return out + "</tbody></table></div>\n<p class=legend>" + escape_html(table.legend) + "</p>\n";
}

}  // namespace howbig
