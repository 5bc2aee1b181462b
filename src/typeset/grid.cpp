#include "typeset/grid.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace howbig {
namespace {

// Removes and returns the notes that all of them have.
Strings take_common_notes(const std::vector<Entry*>& entries) {
  if (entries.empty()) return {};
  Strings common = entries.front()->notes;
  for (const Entry* entry : entries) {
    std::erase_if(common,
                  [&](const auto& note) { return !std::ranges::contains(entry->notes, note); });
  }
  for (Entry* entry : entries) {
    std::erase_if(entry->notes,
                  [&](const auto& note) { return std::ranges::contains(common, note); });
  }
  return common;
}

void hoist(const std::vector<Entry*>& entries, Entry& heading) {
  if (entries.size() > 1) {
    std::ranges::move(take_common_notes(entries), std::back_inserter(heading.notes));
  }
}

void hoist_notes(Grid& grid) {
  // Notes stand on a group's first entry. One without a link stands for nothing.
  std::vector<Entry*> all;
  std::vector<std::vector<Entry*>> by_group(grid.groups.size());
  std::vector<std::vector<Entry*>> by_row;
  for (GridRow& row : grid.rows) {
    by_row.emplace_back();
    for (std::size_t group = 0; group < row.groups.size(); ++group) {
      Entry& first = row.groups[group].front();
      if (first.link.empty()) continue;
      for (auto* list : {&all, &by_group[group], &by_row.back()}) list->push_back(&first);
    }
  }
  std::ranges::move(take_common_notes(all), std::back_inserter(grid.legend));
  for (std::size_t i = 0; i < by_group.size(); ++i) hoist(by_group[i], grid.groups[i]);
  for (std::size_t i = 0; i < by_row.size() && !grid.label_titles.empty(); ++i) {
    hoist(by_row[i], grid.rows[i].labels.front());
  }
}

std::string letter_at(std::size_t place) {
  constexpr std::size_t kLetters = 26;
  return (place < kLetters ? "" : letter_at(place / kLetters - 1)) +
         static_cast<char>('a' + place % kLetters);
}

}  // namespace

std::string Entry::plain() const {
  Strings parts{sign, text, spread, aside};
  std::erase(parts, "");
  return join(parts, " ");
}

Strings Grid::full_legend(bool shows_spreads) const {
  Strings sentences = legend;
  sentences.push_back(shows_spreads ? with_spreads : without_spreads);
  std::erase(sentences, "");
  return sentences;
}

void say_once(Grid& grid) {
  if (grid.rows.empty()) return;
  if (grid.label_titles.size() > 1) {
    const std::string first = grid.rows.front().labels.front().text;
    if (std::ranges::all_of(grid.rows,
                            [&](const GridRow& row) { return row.labels.front().text == first; })) {
      if (!first.empty()) {
        grid.legend.insert(grid.legend.begin(),
                           fmt::format("{}: {}.", grid.label_titles.front(), first));
      }
      grid.label_titles.erase(grid.label_titles.begin());
      for (GridRow& row : grid.rows) row.labels.erase(row.labels.begin());
    }
  }
  hoist_notes(grid);
}

bool can_be_turned(const Grid& grid) {
  return grid.groups.size() > 1 && grid.label_titles.size() == 1 &&
         grid.rows.front().labels.front().kind == Entry::Kind::words;
}

Grid turned(const Grid& grid) {
  Grid result = grid;
  result.label_titles = {grid.group_title};
  result.group_title = grid.label_titles.at(0);
  result.groups.clear();
  result.rows.clear();
  for (const Entry& group : grid.groups) result.rows.push_back({{group}});
  for (const GridRow& row : grid.rows) {
    result.groups.push_back(row.labels.at(0));
    for (std::size_t i = 0; i < row.groups.size(); ++i) {
      result.rows[i].groups.push_back(row.groups[i]);
    }
  }
  return result;
}

Grid stacked(const Grid& grid) {
  Grid result = grid;
  result.label_titles.push_back(grid.group_title);
  result.groups = {{}};
  for (GridRow& row : std::exchange(result.rows, {})) {
    for (std::size_t i = 0; i < row.groups.size(); ++i) {
      if (row.groups[i].front().link.empty()) continue;
      result.rows.push_back({row.labels, {std::move(row.groups[i])}});
      result.rows.back().labels.push_back(grid.groups[i]);
    }
  }
  return result;
}

Footnotes::Footnotes(const Grid& grid) {
  add(grid.groups);
  for (const GridRow& row : grid.rows) {
    add(row.labels);
    for (const Entries& group : row.groups) add(group);
  }
}

void Footnotes::add(const Entries& entries) {
  for (const Entry& entry : entries) {
    for (const std::string& note : entry.notes) {
      const auto [known, is_new] = letters_.emplace(note, letter_at(all_.size()));
      if (is_new) all_.emplace_back(known->second, note);
    }
  }
}

std::string Footnotes::marks(const Entry& entry) const {
  Strings letters;
  for (const std::string& note : entry.notes) letters.push_back(letters_.at(note));
  std::ranges::sort(letters);
  return join(letters, ",");
}

}  // namespace howbig
