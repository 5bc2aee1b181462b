#include "report/overview.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace howbig {
namespace {

// The tools whose first entry is bold most often.
std::optional<std::string> leaders(const Figures& figures, const Grid& grid, std::string_view feat,
                                   std::string_view noun, bool by_model) {
  std::map<std::string, std::vector<std::size_t>> winners;  // By model or row.
  for (std::size_t place = 0; const GridRow& row : grid.rows) {
    for (const Entries& group : row.groups) {
      if (!group.front().is_best) continue;
      const Series& series = figures.series.at(group.front().source);
      winners[by_model ? series.model : std::to_string(place)].push_back(
          figures.place_of(series.tool));
    }
    ++place;
  }
  if (winners.empty()) return {};
  std::vector<std::pair<int, int>> wins(figures.tools.size());  // In all, and alone.
  for (const auto& [where, tools] : winners) {
    for (const std::size_t tool : tools) {
      wins[tool] = {wins[tool].first + 1, wins[tool].second + (tools.size() == 1 ? 1 : 0)};
    }
  }
  const auto best = std::ranges::max(wins);
  Strings names;
  for (std::size_t tool = 0; tool < wins.size(); ++tool) {
    if (wins[tool] == best) names.push_back(figures.tools[tool]);
  }
  std::string text = fmt::format("{}: {}", feat, join(names, ", "));
  if (winners.size() == 1) return text + (names.size() > 1 ? ", which cannot be told apart." : ".");
  text += fmt::format(", {}on {} of {}", names.size() > 1 ? "each " : "", best.first,
                      counted(winners.size(), noun));
  return text +
         (best.first > best.second ? fmt::format(" ({} tied).", best.first - best.second) : ".");
}

}  // namespace

Strings findings(const Figures& figures, const Grid& limits, const Grid& files,
                 const Grid& instances) {
  Strings all;
  for (const auto& text : {leaders(figures, limits, "Furthest", "model", true),
                           leaders(figures, files, "Most files solved", "model", true)}) {
    if (text) all.push_back(*text);
  }
  if (const auto text = all.empty() && !instances.rows.empty()
                            ? leaders(figures, instances, "Best in " + instances.measures.front(),
                                      "instance", false)
                            : std::nullopt) {
    all.push_back(*text);
  }
  if (limits.rows.size() == 1 && limits.groups.size() == 1) {
    all.push_back("Largest size: " + limits.rows.front().groups.front().front().plain() + ".");
  }
  return all;
}

}  // namespace howbig
