#include "typeset/markdown.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace howbig {
namespace {

std::string escape_markdown(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (std::string_view("\\`*_[]|~$").contains(c)) escaped += '\\';
    escaped += std::string_view("<>&").contains(c) ? escape_html({&c, 1}) : std::string(1, c);
  }
  return escaped;
}

std::string markdown_entry(const Entry& entry, const Footnotes& footnotes) {
  std::string text = escape_markdown(entry.plain());
  if (entry.is_best) text = "**" + text + "**";
  return entry.notes.empty() ? text : fmt::format("{} ({})", text, footnotes.marks(entry));
}

std::string markdown_line(const Strings& cells) { return "| " + join(cells, " | ") + " |\n"; }

// A group is named over its first column alone.
std::string markdown_head(const Grid& grid, const Footnotes& footnotes) {
  Strings titles;
  Strings alignments;
  for (std::size_t i = 0; i < grid.label_titles.size(); ++i) {
    titles.push_back(escape_markdown(grid.label_titles[i]));
    alignments.emplace_back(grid.rows.front().labels[i].kind == Entry::Kind::number ? "--:"
                                                                                    : ":--");
  }
  for (const Entry& group : grid.groups) {
    const std::size_t first = titles.size();
    for (const std::string& measure : grid.measures) titles.push_back(escape_markdown(measure));
    if (grid.groups.size() == 1) continue;
    titles[first] =
        markdown_entry(group, footnotes) + (grid.measures.size() > 1 ? ": " + titles[first] : "");
  }
  alignments.resize(titles.size(), "--:");
  return markdown_line(titles) + markdown_line(alignments);
}

std::string markdown_table(const Grid& grid) {
  const Footnotes footnotes(grid);
  std::string out = "## " + grid.title;
  if (grid.groups.size() == 1 && !grid.groups.front().text.empty()) {
    out += ": " + markdown_entry(grid.groups.front(), footnotes);
  }
  out += "\n\n" + markdown_head(grid, footnotes);
  for (const GridRow& row : grid.rows) {
    Strings cells;
    for (const Entry& label : row.labels) cells.push_back(markdown_entry(label, footnotes));
    for (const Entries& group : row.groups) {
      for (const Entry& entry : group) cells.push_back(markdown_entry(entry, footnotes));
      cells.resize(cells.size() + grid.measures.size() - group.size());
    }
    out += markdown_line(cells);
  }
  out += "\n";
  if (const Strings legend = grid.full_legend(); !legend.empty()) {
    out += escape_markdown(join(legend, " ")) + "\n\n";
  }
  for (const auto& [letter, note] : footnotes.all()) {
    out += fmt::format("({}) {}\n\n", letter, escape_markdown(note));
  }
  return out;
}

}  // namespace

std::string escape_html(std::string_view text) {
  std::string escaped = replace_all(printable(text), "&", "&amp;");
  for (const auto& [from, to] : {std::pair{"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}}) {
    escaped = replace_all(std::move(escaped), from, to);
  }
  return escaped;
}

std::string to_markdown(const std::vector<Grid>& grids, const Strings& notes) {
  constexpr std::size_t kMostAcross = 6;
  std::string out;
  for (const Grid& grid : grids) {
    if (grid.groups.size() <= kMostAcross) {
      out += markdown_table(grid);
    } else {
      out += markdown_table(can_be_turned(grid) && grid.rows.size() <= kMostAcross ? turned(grid)
                                                                                   : stacked(grid));
    }
  }
  for (const std::string& note : notes) out += "- " + escape_markdown(note) + "\n";
  return out;
}

}  // namespace howbig
