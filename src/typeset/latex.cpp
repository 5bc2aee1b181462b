#include "typeset/latex.hpp"

#include <cmath>

#include <fmt/format.h>

#include "typeset/latex_layout.hpp"

namespace howbig {
namespace {

// Each departure from the plain layout must earn its place. A row's groups are there to be
// compared, so to part them costs most.
double cost_of(const Layout& layout, bool is_terse, bool is_rearranged) {
  constexpr double kTerse = 1.15;
  constexpr double kRearranged = 1.05;
  constexpr double kParted = 1.6;
  const double cost = layout.height() * (is_terse ? kTerse : 1);
  if (is_rearranged) return cost * kRearranged;
  return layout.parts_groups() ? cost * kParted : cost;
}

std::string fitted_table(const Grid& grid, const Strings& notes, Width width) {
  constexpr std::size_t kMostTurned = 24;
  constexpr std::size_t kMostStacked = 500;
  std::vector<const Grid*> sides{&grid};
  std::optional<Grid> other_side;
  if (grid.rows.size() <= kMostTurned && can_be_turned(grid)) {
    sides.push_back(&other_side.emplace(turned(grid)));
  }
  std::optional<Grid> stack;
  if (grid.groups.size() > 1 && grid.rows.size() <= kMostStacked) {
    sides.push_back(&stack.emplace(stacked(grid)));
  }
  std::optional<Layout> best;
  double least = HUGE_VAL;
  for (const bool is_terse : {false, true}) {
    for (const bool parts_measures : {false, true}) {
      for (const Grid* side : sides) {
        Layout layout(*side, width, {is_terse, parts_measures});
        if (!best && layout.is_whole()) return layout.latex(notes);
        const double cost = cost_of(layout, is_terse, side != &grid);
        if (cost >= least) continue;
        least = cost;
        best.emplace(std::move(layout));
      }
    }
  }
  return best->latex(notes);
}

}  // namespace

std::string to_latex(const std::vector<Grid>& grids, const Strings& notes, Width width) {
  Strings tables;
  for (const Grid& grid : grids) tables.push_back(fitted_table(grid, notes, width));
  if (grids.empty()) {
    tables.push_back(
        fmt::format("{{\\footnotesize\\raggedright {}\\par}}\n", typeset_prose(join(notes, " "))));
  }
  const std::string body = join(tables, "\n\\bigskip\n");
  return fmt::format("% Made by howbig report. Needs \\usepackage{{booktabs}}.\n{}{}",
                     macros_for(body), body);
}

}  // namespace howbig
