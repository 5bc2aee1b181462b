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
  each("fitted", curve.fitted);
  each("formula", curve.formula);
}

void fields(auto& each, Is<Chart> auto& chart) {
  each("title", chart.title);
  each("x_label", chart.x_label);
  each("y_label", chart.y_label);
  each("log_x", chart.log_x);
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

std::string overview(const Collection& parts, const Figures& figures) {
  std::size_t finished = 0;
  std::size_t probes = 0;
  double seconds = 0;
  for (const Part& part : parts) {
    if (!part.record) continue;
    finished += part.state == JobState::done ? 1U : 0U;
    probes += part.record->probes.size();
    seconds += part.record->spent();
  }
  std::string out = fmt::format(
      "<div class=overview><p><b>{} of {}</b> records finished<p><b>{}</b> probes<p><b>{}</b> of "
      "machine time</div>\n<ul>",
      finished, parts.size(), probes, format_duration(seconds));
  for (const std::string& note : figures.notes) {
    const bool routine = std::ranges::count(figures.routine_notes, note) > 0;
    out += fmt::format("<li{}>{}", routine ? "" : " class=warning", escape_html(note));
  }
  return out + "</ul>\n";
}

}  // namespace

std::string to_page(const Collection& parts, const Figures& figures, bool with_output) {
  std::string page = fmt::format(
      "<!doctype html>\n<html lang=en><meta charset=utf-8>\n"
      "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
      "<title>howbig report</title>\n<style>{}</style>\n<main><h1>How big?</h1>\n{}",
      kPageStyle, overview(parts, figures));
  const Table limits = limits_table(figures);
  if (!limits.rows.empty()) page += to_html(limits);

  page +=
      "<h2>Growth</h2>\n<p class=legend>Lines are fitted laws; a cross is a size that went over "
      "budget; a ring is the best run of a size that fits but has no median. "
      "Drag to zoom, double-click to go back.</p>\n<div class=charts>\n";
  std::vector<Chart> charts = growth_charts(figures);
  if (figures.series.size() > 1) {
    for (Chart& chart : cactus_charts(figures)) charts.push_back(std::move(chart));
  }
  for (const Chart& chart : charts) page += "<figure>" + data_element(chart) + "</figure>\n";
  page += "</div>\n";

  const Table instances = instances_table(figures);
  if (!instances.rows.empty()) page += to_html(instances);
  page += "<h2>Probes</h2>\n";
  for (const auto& [cell, record, state, error] : parts) {
    if (!record) continue;
    page += fmt::format(
        "<details class=record><summary>{} <span>{}, {} probes{}</span></summary>",
        escape_html(cell.model.empty() ? cell.tool : cell.model + " · " + cell.tool),
        name_of(cell.kind), record->probes.size(), state == JobState::done ? "" : ", not finished");
    page += data_element(details(*record, with_output)) + "</details>\n";
  }
  page += fmt::format("</main>\n<script>{}</script>\n<script>{}</script>\n</html>\n", kChartLibrary,
                      kPageScript);
  return page;
}

}  // namespace howbig
