#include "report/overview.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

namespace howbig {
namespace {

using Winners = std::map<std::string, std::vector<std::size_t>>;  // By model or row.

struct Wins {
  std::string tool;
  std::size_t alone = 0;
  std::size_t in_all = 0;
};

// The most first.
std::vector<Wins> wins_of(const Figures& figures, const Winners& winners) {
  std::vector<Wins> wins;
  wins.reserve(figures.tools.size());
  for (const std::string& tool : figures.tools) wins.push_back({tool});
  for (const auto& [where, tools] : winners) {
    for (const std::size_t tool : tools) ++wins[tool].in_all;
    if (tools.size() == 1) ++wins[tools.front()].alone;
  }
  std::ranges::stable_sort(wins, std::greater(),
                           [](const Wins& each) { return std::pair(each.alone, each.in_all); });
  return wins;
}

// The tools whose first entry is bold most often.
std::optional<std::string> leaders(const Figures& figures, const Grid& grid, std::string_view feat,
                                   std::string_view noun, bool by_model) {
  Winners winners;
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
  const std::vector<Wins> wins = wins_of(figures, winners);
  Strings names;
  if (wins.front().alone == 0) {
    for (const Wins& each : wins) {
      if (each.in_all == wins.front().in_all) names.push_back(each.tool);
    }
    return fmt::format("{}: {}.", feat,
                       wins.front().in_all == winners.size() && names.size() > 1
                           ? join(names, ", ") + ", which cannot be told apart"
                           : "no tool alone, on any " + std::string(noun));
  }
  if (winners.size() == 1) return fmt::format("{}: {}.", feat, wins.front().tool);
  // A tie counts for nobody, or a lead of one among many ties would read as a rout.
  constexpr std::size_t kMostNamed = 3;
  for (const Wins& each : wins | std::views::take(kMostNamed)) {
    if (each.alone == 0) break;
    names.push_back(fmt::format("{} on {}", each.tool, each.alone));
  }
  names.front() += " of " + counted(winners.size(), noun);
  const auto tied =
      std::ranges::count_if(winners, [](const auto& one) { return one.second.size() > 1; });
  return fmt::format("{}: {}{}.", feat, join(names, ", "),
                     tied > 0 ? fmt::format("; {} tied", tied) : "");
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
