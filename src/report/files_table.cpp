#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "report/entries.hpp"
#include "report/score.hpp"
#include "report/tables.hpp"

namespace howbig {
namespace {

Entries score_entries(const Figures& figures, const Series& series, int files_of_model) {
  const Score score = score_of(series.files, series.budget);
  Entry solved = scalar_entry(score.solved);
  if (score.files != files_of_model) solved.aside = fmt::format("of {}", score.files);
  if (score.not_run > 0) solved.sign = "≥";
  for (const auto& [count, what] :
       {std::pair{score.failed, "failed"}, {score.not_run, "not run"}}) {
    if (count > 0) {
      solved.notes.push_back(
          fmt::format("{} {}.", counted(static_cast<std::size_t>(count), "file"), what));
    }
  }
  if (std::ranges::any_of(series.files,
                          [](const auto& file) { return file.second.runs_to_come > 0; })) {
    solved.notes.emplace_back("Some repeats have yet to run.");
  }
  solved.notes.append_range(series.footnotes);
  if (figures.agreement.disputed.contains(series.model)) solved.notes.emplace_back(kDisagreement);
  link_to(solved, series);
  return {solved, score.par2 ? number_entry(legible(*score.par2, 3), *score.par2) : Entry()};
}

bool have_same_files(const Rivals& rivals) {
  const auto names = std::views::keys(first_of(rivals).files);
  return std::ranges::all_of(rivals, [&](const Series* series) {
    return series == nullptr || std::ranges::equal(std::views::keys(series->files), names);
  });
}

void mark_extreme(GridRow& row, std::size_t column, int sign) {
  std::vector<Entry*> entries;
  for (Entries& group : row.groups) {
    if (column < group.size() && group[column].rank) entries.push_back(&group[column]);
  }
  if (entries.size() < 2) return;
  const Entry* best =
      std::ranges::max(entries, {}, [&](const Entry* entry) { return sign * *entry->rank; });
  for (Entry* entry : entries) entry->is_best = entry->text == best->text && best->rank > 0;
}

}  // namespace

Grid files_table(const Figures& figures) {
  Grid grid = grid_of_tools(figures, "Files");
  grid.measures = {"solved", "PAR-2 (s)"};
  grid.legend = {
      "PAR-2 is the mean time, with twice the time limit for each file that was not solved."};
  for (const Rivals& rivals :
       rivals_of(figures, [](const Series& series) { return !series.files.empty(); })) {
    const Series& first = first_of(rivals);
    const auto count = static_cast<int>(first.files.size());
    GridRow& row = grid.rows.emplace_back(
        GridRow{{{fmt::format("{} ({})", first.model, counted(first.files.size(), "file"))}}});
    for (const Series* series : rivals) {
      row.groups.push_back(series != nullptr ? score_entries(figures, *series, count) : absent());
    }
    if (!can_be_ranked(figures, rivals) || !have_same_files(rivals)) continue;
    mark_extreme(row, 0, 1);
    mark_extreme(row, 1, -1);
    add_once(grid.legend, "Bold: the best on its model.");
  }
  finish(grid);
  return grid;
}

}  // namespace howbig
