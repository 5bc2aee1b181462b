#include "report/page.hpp"

#include <algorithm>

#include "order/spelling.hpp"
#include "order/units.hpp"
#include "record/codec.hpp"
#include "report/charts.hpp"
#include "report/markup.hpp"
#include "web/assets.hpp"

namespace howbig {

void fields(auto& each, Is<Curve> auto& curve) {
  each("name", curve.name + curve.remark());
  each("colour", std::string(kColours.at(curve.style % kColours.size())));
  each("passes", curve.passes);
  each("rare_passes", curve.rare_passes);
  each("overruns", curve.overruns);
  each("intervals", curve.intervals);
  each("fitted", curve.fitted);
  each("formula", with_margin(curve.formula, curve.margin));
}

void fields(auto& each, Is<Chart> auto& chart) {
  each("title", chart.title);
  each("x_label", chart.x_label);
  each("y_label", chart.y_label);
  each("log_x", chart.log_x);
  each("log_y", chart.log_y);
  each("whole_x", chart.whole_x);
  each("diagonal", chart.diagonal);
  each("hollow_means", chart.hollow_means);
  each("joined", chart.joined);
  each("budget", chart.budget);
  each("curves", chart.curves);
}

namespace {

// Data sits in the page unparsed until it is looked at. Without a "<" it cannot end its element.
std::string data_element(const Json& json) {
  std::string text = dump(json);
  return "<script type=application/json>" + replace_all(std::move(text), "<", "\\u003c") +
         "</script>";
}

Json details(const Record& record, bool with_output) {
  Json probes = Json::array();
  for (const Probe& probe : record.probes) {
    Json& entry = probes.emplace_back(encode(probe));
    if (!with_output) {
      entry.erase("line");
      continue;
    }
    for (const char* stream : kStreams) {
      if (const auto text = record.kept_output(probe, stream)) entry[stream] = *text;
    }
  }
  Json environments = Json::array();
  for (const Snapshot& snapshot : record.environments) environments.push_back(encode(snapshot));
  return {{"command", format_command(record.header.request.command)},
          {"options", record.header.request.settings},
          {"probes", std::move(probes)},
          {"environments", std::move(environments)}};
}

std::string notes(const Figures& figures) {
  std::string items;
  for (const std::string& note : figures.conditions) items += "<li>" + escape_html(note);
  for (const std::string& note : figures.caveats) items += "<li class=warning>" + escape_html(note);
  return items;
}

std::string charts(const Figures& figures) {
  std::vector<Chart> all;
  for (const auto make : {frontier_charts, scatter_charts, growth_charts}) {
    std::ranges::move(make(figures), std::back_inserter(all));
  }
  if (figures.series.size() > 1) std::ranges::move(cactus_charts(figures), std::back_inserter(all));
  std::string html;
  for (const Chart& chart : all) html += "<figure>" + data_element(chart) + "</figure>\n";
  return html;
}

std::string unless_empty(const Table& table) { return table.rows.empty() ? "" : to_html(table); }

}  // namespace

std::string to_page(const Collection& parts, const Figures& figures, bool with_output) {
  std::size_t finished = 0;
  std::size_t probes = 0;
  double seconds = 0;
  std::string records;
  for (const auto& [cell, record, state, error] : parts) {
    if (!record) continue;
    finished += state == JobState::done ? 1U : 0U;
    probes += record->probes.size();
    seconds += record->spent();
    records += fmt::format(
        "<details class=record><summary>{} <span>{}, {} probes{}</span></summary>{}</details>\n",
        escape_html(cell.model.empty() ? cell.tool : cell.model + " · " + cell.tool),
        name_of(cell.kind), record->probes.size(), state == JobState::done ? "" : ", not finished",
        data_element(details(*record, with_output)));
  }
  using fmt::arg;
  return fmt::format(
      fmt::runtime(kPage), arg("style", kPageStyle), arg("finished", finished),
      arg("parts", parts.size()), arg("probes", probes), arg("spent", format_duration(seconds)),
      arg("notes", notes(figures)),
      arg("limits", unless_empty(limits_table(figures)) + unless_empty(files_table(figures))),
      arg("charts", charts(figures)), arg("instances", unless_empty(instances_table(figures))),
      arg("records", records), arg("library", kChartLibrary), arg("script", kPageScript));
}

}  // namespace howbig
