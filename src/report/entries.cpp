#include "report/entries.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace howbig {
namespace {

// Memory and counts seldom vary, and then say so.
bool shows_spread(const Instance& instance, const std::string& name) {
  constexpr double kNotable = 0.1;
  const Reading* reading = instance.reading(name);
  if (instance.is_random || reading == nullptr || !reading->median ||
      reading->least == reading->most) {
    return false;
  }
  return is_duration(name) ||
         reading->most - reading->least > kNotable * std::abs(*reading->median);
}

}  // namespace

std::vector<Rivals> rivals_of(const Figures& figures, bool (*has_any)(const Series&)) {
  std::vector<Rivals> all;
  for (auto& group : figures.by_model()) {
    std::erase_if(group, [&](const Series* series) { return !has_any(*series); });
    if (group.empty()) continue;
    Rivals& rivals = all.emplace_back(figures.tools.size());
    for (const Series* series : group) rivals[figures.place_of(series->tool)] = series;
  }
  return all;
}

const Series& first_of(const Rivals& rivals) {
  return **std::ranges::find_if(rivals, [](const Series* series) { return series != nullptr; });
}

bool can_be_ranked(const Figures& figures, const Rivals& rivals) {
  Rivals started = rivals;
  std::erase_if(started, [](const Series* series) {
    return series == nullptr || (series->measured.empty() && series->files.empty());
  });
  return started.size() > 1 && std::ranges::all_of(started, [&](const Series* series) {
           return series->budget == started.front()->budget &&
                  (!figures.mixed_hardware || series->hardware == started.front()->hardware);
         });
}

Grid grid_of_tools(const Figures& figures, std::string title) {
  Grid grid{.title = std::move(title), .label_titles = {"Model"}, .group_title = "Tool"};
  for (const std::string& tool : figures.tools) grid.groups.push_back({tool});
  return grid;
}

void finish(Grid& grid) {
  if (grid.rows.empty()) return;
  const auto drop = [](auto& list, std::size_t at) {
    list.erase(list.begin() + static_cast<std::ptrdiff_t>(at));
  };
  for (std::size_t group = grid.groups.size(); group-- > 0;) {
    if (std::ranges::any_of(grid.rows, [&](const GridRow& row) {
          return !row.groups[group].front().link.empty();
        })) {
      continue;
    }
    drop(grid.groups, group);
    for (GridRow& row : grid.rows) drop(row.groups, group);
  }
  // With one model, the tools are the rows.
  if (grid.label_titles.size() == 1 && grid.rows.size() == 1) grid = turned(grid);
  say_once(grid);
}

void link_to(Entry& entry, const Series& series, const std::string& subject) {
  entry.link = series.link(subject);
  entry.source = series.place;
}

Entries absent() { return {{"n/a"}}; }

Entry number_entry(std::string text, double rank) {
  return {std::move(text), Entry::Kind::number, rank};
}

Entry scalar_entry(const Scalar& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) {
    return number_entry(to_text(value), static_cast<double>(*whole));
  }
  const auto* number = std::get_if<double>(&value);
  if (number == nullptr) return {to_text(value)};
  const bool is_whole = *number == std::round(*number) && std::abs(*number) < 1e9;
  return number_entry(legible(*number, is_whole ? 1 : 3), *number);
}

Entry computed_entry(const StringMap& computed, const std::string& name) {
  if (!computed.contains(name)) return {};
  const std::string& text = computed.at(name);
  if (const auto whole = to_integer(text)) return scalar_entry(*whole);
  return to_number(text) ? scalar_entry(*to_number(text)) : Entry{text};
}

Entry reading_entry(const Instance& instance, const Quantity& quantity) {
  const auto& [name, unit, most] = quantity;
  if (const Scalar* exact = instance.constant(name); exact != nullptr && is_metric(name)) {
    return scalar_entry(*exact);
  }
  const Reading* reading = instance.reading(name);
  if (reading == nullptr || !reading->median) return {};
  const double middle = *reading->median / unit.size;
  if (instance.is_random) return number_entry(legible(middle, 2), *reading->median);
  // A third digit of the smallest would only widen the column.
  const int digits = *reading->median < most / 100 || (is_bytes(name) && middle < 9.95) ? 2 : 3;
  if (!shows_spread(instance, name)) {
    return number_entry(legible(middle, digits), *reading->median);
  }
  auto [text, spread] =
      with_spread(middle, reading->least / unit.size, reading->most / unit.size, digits);
  Entry entry = number_entry(std::move(text), *reading->median);
  entry.spread = std::move(spread);
  return entry;
}

Quantity quantity_for(const std::string& name, const std::vector<const Instance*>& instances) {
  double most = 0;
  for (const Instance* instance : instances) {
    most = std::max(most, instance->median_of(name).value_or(0));
  }
  return {name, most};
}

void explain_spreads(Grid& grid, const std::vector<const Instance*>& instances,
                     const std::vector<Quantity>& quantities) {
  std::vector<double> shares;
  for (const Quantity& quantity : quantities) {
    for (const Instance* instance : instances) {
      if (!shows_spread(*instance, quantity.name)) continue;
      const auto& [middle, least, most] = *instance->reading(quantity.name);
      if (*middle != 0) {
        shares.push_back(100 * std::max(most - *middle, *middle - least) / std::abs(*middle));
      }
    }
  }
  if (shares.empty()) return;
  grid.with_spreads =
      "Medians, ± half the range of the runs if that shows in these digits; or with the range, if "
      "it is wide.";
  const double usual = std::ceil(*median(shares));
  grid.without_spreads =
      fmt::format("Medians; runs stray from them by {:.0f}% as a rule, and by {:.0f}% at most.",
                  usual, std::ceil(shares.back()));
}

}  // namespace howbig
