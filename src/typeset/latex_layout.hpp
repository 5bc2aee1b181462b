// One way to set a table in a given width: as blocks of its columns, one below another.
#pragma once

#include "typeset/latex_cells.hpp"
#include "typeset/width.hpp"

namespace howbig {

class Layout {
 public:
  struct Choices {
    bool is_terse = false;
    bool parts_measures = false;  ///< Each measure has blocks of its own.
  };

  /// The grid must outlive it.
  Layout(const Grid& grid, Width width, Choices choices);

  bool is_whole() const { return blocks_.size() == 1; }
  bool parts_groups() const { return blocks_.front().groups.size() < grid_.groups.size(); }
  /// In lines.
  double height() const;
  /// The tabulars, and the grid's legend and notes followed by these.
  std::string latex(const Strings& notes) const;

 private:
  struct Span {
    std::size_t first;
    std::size_t end;
    std::size_t size() const { return end - first; }
  };
  struct Block {
    Span groups;
    Span measures;
  };
  using Column = std::vector<LatexCell>;

  void set_labels();
  void set_groups();
  void pack(Span measures);
  double ems_below_heading(std::size_t group, Span measures) const;
  LatexCell heading(std::size_t group, Span measures) const;
  double ems_of_group(std::size_t group, Span measures) const;
  bool names_groups() const;
  bool names_measures(const Block& block) const;
  std::string head(const Block& block) const;
  double lines_of_head(const Block& block) const;
  double lines_of_row(const Block& block, std::size_t row) const;
  std::string body_line(const Block& block, std::size_t row, bool repeats_label) const;
  /// Of rows with one first label.
  bool has_runs() const;
  bool starts_run(std::size_t row) const;
  std::string tabulars(const Block& block) const;
  Strings small_print() const;

  const Grid& grid_;
  Width width_;
  Choices choices_;
  Footnotes footnotes_;
  double room_;  // In ems; once the labels are set, what they leave.
  std::vector<LatexCell> label_titles_, measure_titles_;
  std::vector<Column> labels_;
  std::vector<std::vector<Column>> columns_;  // By group and measure.
  std::vector<std::vector<double>> widths_;   // Likewise.
  std::vector<Column> spanning_;              // By group.
  std::vector<double> spanning_widths_;
  std::vector<Block> blocks_;
};

}  // namespace howbig
