#include "web/series_data.hpp"

#include <algorithm>

#include "app/by_hand.hpp"
#include "plot/axes.hpp"
#include "report/charts.hpp"
#include "report/page.hpp"
#include "report/page_data.hpp"

namespace howbig {
namespace {

// Only so far, or it would squash the runs.
void widen(Axis& axis, Size n) {
  constexpr double kFarthest = 4;
  constexpr double kRoom = 1.05;
  const double share = std::min(kRoom * axis.share(static_cast<double>(n)), kFarthest);
  if (axis.scale_end || !(share > 1)) return;
  axis.high = axis.at(share);
  axis.ticks.clear();
  add_ticks(axis, true);
}

Json live_chart(Chart chart, const Advice& advice, const std::vector<Started>& in_flight) {
  Json lanes = Json::array();
  Size farthest = 0;
  const auto add = [&](const char* kind, Size low, std::optional<Size> high) {
    lanes.push_back({{"kind", kind}, {"low", low}, {"high", high.value_or(kLargestSize)}});
    farthest = std::max(farthest, high.value_or(low));
  };
  const auto& [largest, over, limited_by] = advice.bracket;
  if (largest && advice.suggested && !advice.is_random) add("bracket", *largest, over);
  if (advice.belief) add("belief", advice.belief->low, advice.belief->high);
  for (const Started& started : in_flight) add("flight", started.n, started.n);
  if (advice.suggested && in_flight.empty()) add("suggested", *advice.suggested, advice.suggested);
  widen(chart.x, farthest);
  Json json = chart_data(chart);
  json["lanes"] = std::move(lanes);
  return json;
}

// Sizes are text, as a script would round the largest.
Json advice_data(const Advice& advice, const Part& search) {
  Json json{{"job", search.cell.name}, {"reason", advice.reason}, {"is_random", advice.is_random}};
  const auto write = [&](const char* key, std::optional<Size> n) {
    if (n) json[key] = std::to_string(*n);
  };
  write("largest", advice.bracket.largest);
  write("over", advice.bracket.over);
  write("suggested", advice.suggested);
  if (const auto& belief = advice.belief) {
    write("estimate", belief->estimate);
    write("low", belief->low);
    write("high", belief->high);
  }
  return json;
}

}  // namespace

Json series_data(const Collection& parts) {
  const Figures figures = gather(parts);
  const Series& series = figures.series.front();
  Strings warnings = figures.caveats;
  warnings.append_range(series.warnings);
  Json json{{"runs", runs_data(series, false)},
            {"environments", environments_data(figures)},
            {"warnings", warnings},
            {"charts", Json::array()}};
  const auto search = std::ranges::find_if(
      parts, [](const Part& part) { return part.cell.kind != Kind::instances; });
  const bool has_search = search != parts.end();
  const Advice advice = has_search ? advice_on(record_or_order(*search)) : Advice();
  if (has_search) json["advice"] = advice_data(advice, *search);
  const bool is_running = has_search && search->record && search->state == JobState::running;
  for (Chart& chart : growth_charts(figures, {&series}, ColumnChoice(figures, {}))) {
    json["charts"].push_back(live_chart(
        std::move(chart), advice, is_running ? search->record->in_flight : std::vector<Started>()));
  }
  return json;
}

}  // namespace howbig
