#include "typeset/latex_layout.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace howbig {
namespace {

constexpr double kGap = 0.9;  // Between columns, in ems.

struct Format {
  const char* size;
  double ems;    // Across, in `article` at 10 to 12 points, or in its column at 10 or 11.
  double lines;  // Of a tabular, which cannot be broken over pages.
};

Format format_of(Width width) {
  return width == Width::column ? Format{"\\footnotesize", 24.7, 48} : Format{"\\small", 35.5, 40};
}

double widest(const std::vector<LatexCell>& cells) {
  double ems = 0;
  for (const LatexCell& cell : cells) ems = std::max(ems, cell.ems);
  return ems;
}

char alignment_of(const Entry& label) { return label.kind == Entry::Kind::number ? 'r' : 'l'; }

std::string across(std::size_t columns, const std::string& latex) {
  return columns == 1 ? latex : fmt::format(R"(\multicolumn{{{}}}{{c}}{{{}}})", columns, latex);
}

}  // namespace

Layout::Layout(const Grid& grid, Width width, Choices choices)
    : grid_(grid), width_(width), choices_(choices), footnotes_(grid), room_(format_of(width).ems) {
  set_groups();
  set_labels();
  const auto fits = [&](Span measures) {
    for (std::size_t group = 0; group < grid.groups.size(); ++group) {
      if (ems_of_group(group, measures) > room_) return false;
    }
    return true;
  };
  for (Span measures{0, 1}; measures.first < grid.measures.size();
       measures = {measures.end, measures.end + 1}) {
    while (!choices.parts_measures && measures.end < grid.measures.size() &&
           fits({measures.first, measures.end + 1})) {
      ++measures.end;
    }
    pack(measures);
  }
}

void Layout::set_groups() {
  constexpr double kWidestTitle = 5;
  const Lettering lettering{footnotes_, choices_.is_terse, room_ / 3};
  const std::size_t measures = grid_.measures.size();
  for (const std::string& measure : grid_.measures) {
    measure_titles_.push_back(wrapped_cell(
        measure, "", std::clamp(ems_of_longest_word(measure), kWidestTitle, lettering.room), 'r'));
  }
  for (std::size_t group = 0; group < grid_.groups.size(); ++group) {
    // The last list is of the entries that span the others.
    std::vector<std::vector<const Entry*>> lists(measures + 1,
                                                 std::vector<const Entry*>(grid_.rows.size()));
    for (std::size_t row = 0; row < grid_.rows.size(); ++row) {
      const Entries& entries = grid_.rows[row].groups[group];
      for (std::size_t i = 0; i < entries.size(); ++i) {
        lists[entries.size() < measures ? measures : i][row] = &entries[i];
      }
    }
    spanning_widths_.push_back(
        widest(spanning_.emplace_back(column_cells(lists.back(), lettering, 'r'))));
    columns_.emplace_back();
    widths_.emplace_back();
    for (std::size_t i = 0; i < measures; ++i) {
      const double ems =
          widest(columns_.back().emplace_back(column_cells(lists[i], lettering, 'r')));
      const bool is_titled = measures > 1 || grid_.groups.size() == 1;
      widths_.back().push_back(std::max(ems, is_titled ? measure_titles_[i].ems : 0));
    }
  }
}

// Names are wrapped ever narrower, until they leave enough for any column; and half the room, if
// that breaks no usual word.
void Layout::set_labels() {
  constexpr double kNarrowest = 3;
  constexpr double kUsualWord = 8;
  double needed = 0;
  for (std::size_t group = 0; group < grid_.groups.size(); ++group) {
    needed =
        std::max({needed, kGap + std::ranges::max(widths_[group]), kGap + spanning_widths_[group]});
  }
  for (double each = room_ / 2;; each *= 0.85) {
    labels_.clear();
    label_titles_.clear();
    double ems = -kGap;
    for (std::size_t i = 0; i < grid_.label_titles.size(); ++i) {
      std::vector<const Entry*> entries;
      entries.reserve(grid_.rows.size());
      for (const GridRow& row : grid_.rows) entries.push_back(&row.labels[i]);
      const char alignment = alignment_of(*entries.front());
      labels_.push_back(column_cells(entries, {footnotes_, choices_.is_terse, each}, alignment));
      label_titles_.push_back(wrapped_cell(grid_.label_titles[i], "", each, 'r'));
      ems += kGap + std::max(widest(labels_.back()), label_titles_.back().ems);
    }
    if ((room_ - ems < needed && each > kNarrowest) || (ems > room_ / 2 && each > kUsualWord)) {
      continue;
    }
    room_ -= ems;
    return;
  }
}

// Into the fewest blocks, which are then as equal as they can be.
void Layout::pack(Span measures) {
  const auto packed = [&](std::size_t most) {
    std::vector<Block> blocks;
    double used = HUGE_VAL;
    for (std::size_t group = 0; group < grid_.groups.size(); ++group) {
      const double ems = ems_of_group(group, measures);
      if (used + ems > room_ || blocks.back().groups.size() == most) {
        blocks.push_back({{group, group}, measures});
        used = 0;
      }
      ++blocks.back().groups.end;
      used += ems;
    }
    return blocks;
  };
  const std::vector<Block> tight = packed(grid_.groups.size());
  const std::vector<Block> even = packed((grid_.groups.size() - 1) / tight.size() + 1);
  blocks_.append_range(even.size() == tight.size() ? even : tight);
}

double Layout::ems_below_heading(std::size_t group, Span measures) const {
  double ems = -kGap;
  for (std::size_t i = measures.first; i < measures.end; ++i) ems += kGap + widths_[group][i];
  return std::max(ems, spanning_widths_[group]);
}

LatexCell Layout::heading(std::size_t group, Span measures) const {
  constexpr double kLongestWhole = 8;
  constexpr double kUsualLines = 3;
  const Entry& name = grid_.groups[group];
  const std::string marks = footnotes_.marks(name);
  const double most = room_ - kGap - typeset_marks(marks).ems;
  const double wanted =
      std::max({ems_below_heading(group, measures), ems_of(name.text) / kUsualLines,
                std::min(ems_of_longest_word(name.text), kLongestWhole)});
  return wrapped_cell(name.text, marks, grid_.groups.size() == 1 ? most : std::min(wanted, most),
                      measures.size() > 1 ? 'c' : 'r');
}

double Layout::ems_of_group(std::size_t group, Span measures) const {
  return kGap + std::max(ems_below_heading(group, measures),
                         names_groups() ? heading(group, measures).ems : 0);
}

// A lone group is named in the legend, and a lone measure is explained there.
bool Layout::names_groups() const { return grid_.groups.size() > 1; }
bool Layout::names_measures(const Block& block) const {
  return !names_groups() || block.measures.size() > 1;
}

std::string Layout::head(const Block& block) const {
  Strings upper(label_titles_.size());
  Strings lower;
  std::string rules;
  for (const LatexCell& title : label_titles_) lower.push_back(title.latex);
  const auto span_with = [&](std::size_t first, std::size_t columns, const std::string& latex) {
    upper.push_back(across(columns, latex));
    const bool is_last =
        first + columns == labels_.size() + block.groups.size() * block.measures.size();
    rules +=
        fmt::format(R"(\cmidrule({}){{{}-{}}})", is_last ? "l" : "lr", first + 1, first + columns);
  };
  if (!names_measures(block) && grid_.measures.size() > 1) {
    span_with(lower.size(), block.groups.size(), measure_titles_[block.measures.first].latex);
  }
  for (std::size_t group = block.groups.first; group < block.groups.end; ++group) {
    if (!names_measures(block)) {
      lower.push_back(heading(group, block.measures).latex);
      continue;
    }
    if (names_groups()) {
      span_with(lower.size(), block.measures.size(), heading(group, block.measures).latex);
    }
    for (std::size_t i = block.measures.first; i < block.measures.end; ++i) {
      lower.push_back(measure_titles_[i].latex);
    }
  }
  std::string alignments;
  for (const Entry& label : grid_.rows.front().labels) alignments += alignment_of(label);
  alignments.resize(lower.size(), 'r');
  return fmt::format(
      "\\noindent\\begin{{tabular}}{{@{{}}{}@{{}}}}\n\\toprule\n{}{} \\\\\n\\midrule\n", alignments,
      rules.empty() ? "" : join(upper, " & ") + " \\\\\n" + rules + "\n", join(lower, " & "));
}

double Layout::lines_of_head(const Block& block) const {
  constexpr double kRules = 2;
  std::size_t lines = 1;
  for (std::size_t group = block.groups.first; group < block.groups.end && names_groups();
       ++group) {
    lines = std::max(lines, heading(group, block.measures).lines);
  }
  return kRules + static_cast<double>(lines) +
         (names_groups() && grid_.measures.size() > 1 ? 1 : 0);
}

double Layout::lines_of_row(const Block& block, std::size_t row) const {
  std::size_t lines = 1;
  for (const Column& column : labels_) lines = std::max(lines, column[row].lines);
  for (std::size_t group = block.groups.first; group < block.groups.end; ++group) {
    lines = std::max(lines, spanning_[group][row].lines);
    for (std::size_t i = block.measures.first; i < block.measures.end; ++i) {
      lines = std::max(lines, columns_[group][i][row].lines);
    }
  }
  return static_cast<double>(lines);
}

double Layout::height() const {
  double lines = 0;
  for (const Block& block : blocks_) {
    lines += lines_of_head(block);
    for (std::size_t row = 0; row < grid_.rows.size(); ++row) lines += lines_of_row(block, row);
  }
  return lines;
}

std::string Layout::body_line(const Block& block, std::size_t row, bool repeats_label) const {
  Strings cells;
  for (const Column& column : labels_) {
    cells.push_back(cells.empty() && repeats_label ? "" : column[row].latex);
  }
  for (std::size_t group = block.groups.first; group < block.groups.end; ++group) {
    if (grid_.rows[row].groups[group].size() < grid_.measures.size()) {
      cells.push_back(across(block.measures.size(), spanning_[group][row].latex));
      continue;
    }
    for (std::size_t i = block.measures.first; i < block.measures.end; ++i) {
      cells.push_back(columns_[group][i][row].latex);
    }
  }
  return join(cells, " & ") + " \\\\\n";
}

bool Layout::has_runs() const {
  return labels_.size() > 1 && alignment_of(grid_.rows.front().labels.front()) == 'l';
}

bool Layout::starts_run(std::size_t row) const {
  return has_runs() && row > 0 && labels_.front()[row].latex != labels_.front()[row - 1].latex;
}

std::string Layout::tabulars(const Block& block) const {
  constexpr double kSpace = 0.55;  // Between runs of rows, in lines.
  const std::string start = head(block);
  const std::string end = "\\bottomrule\n\\end{tabular}\\par\\medskip\n";
  const double most = format_of(width_).lines - lines_of_head(block);
  double all = 0;
  for (std::size_t row = 0; row < grid_.rows.size(); ++row) {
    all += lines_of_row(block, row) + (starts_run(row) ? kSpace : 0);
  }
  // Pieces are about equal, and end with a run of rows if they can.
  const double enough = all > most ? 0.85 * all / std::ceil(all / most) : HUGE_VAL;
  std::string out = start;
  double lines = 0;
  for (std::size_t row = 0; row < grid_.rows.size(); ++row) {
    const double own = lines_of_row(block, row);
    if (lines > 0 && (lines + own + kSpace > most || (starts_run(row) && lines > enough))) {
      out += end + start;
      lines = 0;
    }
    const bool repeats_label = lines > 0 && has_runs() && !starts_run(row);
    if (lines > 0 && starts_run(row)) {
      out += "\\addlinespace\n";
      lines += kSpace;
    }
    out += body_line(block, row, repeats_label);
    lines += own;
  }
  return out + end;
}

Strings Layout::small_print() const {
  Strings sentences = grid_.full_legend(!choices_.is_terse);
  if (const Entry& lone = grid_.groups.front(); !names_groups() && !lone.text.empty()) {
    sentences.insert(sentences.begin(), fmt::format("{}: {}.", grid_.group_title, lone.text));
  }
  Strings briefs;
  for (const GridRow& row : grid_.rows) {
    for (const Entries& group : row.groups) {
      const Entry& first = group.front();
      if (choices_.is_terse && !first.brief.empty()) {
        add_once(briefs, first.brief + ": " + first.text);
      }
    }
  }
  if (!briefs.empty()) sentences.push_back(join(briefs, "; ") + ".");
  return sentences;
}

std::string Layout::latex(const Strings& notes) const {
  std::string out = fmt::format("% {}\n\\begingroup{}\\setlength{{\\tabcolsep}}{{{}em}}\n",
                                grid_.title, format_of(width_).size, kGap / 2);
  for (const Block& block : blocks_) out += tabulars(block);
  out += "\\footnotesize\\raggedright\\noindent\n";
  for (const Strings& sentences : {small_print(), notes}) {
    for (const std::string& sentence : sentences) out += typeset_prose(sentence) + "\n";
  }
  for (const auto& [letter, note] : footnotes_.all()) {
    out += fmt::format("\\par{}\\,{}\n", typeset_marks(letter).latex, typeset_prose(note));
  }
  return out + "\\par\\endgroup\n";
}

}  // namespace howbig
