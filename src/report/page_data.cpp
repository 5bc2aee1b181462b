#include "report/page_data.hpp"

#include <algorithm>

#include "order/pasteable.hpp"
#include "order/spelling.hpp"
#include "record/codec.hpp"

namespace howbig {

void fields(auto& each, Is<Point> auto& point) {
  each("x", point.x);
  each("y", point.y);
  each("mark", point.mark);
  if (point.is_proof) each("is_proof", true);
  each("says", point.says);
  each("link", point.link);
  each("tag", point.tag);
}

void fields(auto& each, Is<Curve> auto& curve) {
  const Style style = style_at(curve.style);
  each("name", curve.remarked_name());
  each("colour", std::string(style.colour));
  each("shape", std::string(style.shape));
  each("is_hollow", style.is_hollow);
  each("dashes", std::string(style.dashes));
  each("law", with_margin(curve.formula, curve.margin));
  each("points", curve.points);
  each("lines", curve.lines);
  each("band", curve.band);
  each("intervals", curve.intervals);
}

void fields(auto& each, Is<Tick> auto& tick) {
  each("at", tick.at);
  each("label", tick.label);
}

void fields(auto& each, Is<Axis> auto& axis) {
  each("label", axis.label);
  each("is_log", axis.is_log);
  each("is_whole", axis.is_whole);
  each("scale_end", axis.scale_end);
  each("low", axis.low);
  each("high", axis.high);
  each("ticks", axis.ticks);
}

void fields(auto& each, Is<Strip> auto& strip) {
  each("label", strip.label);
  each("edge", strip.edge);
  each("end", strip.end);
  each("label_at", strip.label_at);
}

void fields(auto& each, Is<Chart> auto& chart) {
  each("title", chart.title);
  each("x", chart.x);
  each("y", chart.y);
  each("curves", chart.curves);
  each("strip", chart.strip);
  each("guides", chart.guides);
  each("meanings", chart.meanings);
  each("is_square", chart.is_square);
}

namespace {

Json entries_data(const Entries& entries, const Footnotes& footnotes) {
  Json all = Json::array();
  for (const Entry& entry : entries) {
    FieldWriter each{all.emplace_back(Json::object())};
    each("text", entry.text);
    if (entry.kind != Entry::Kind::words) {
      each(entry.kind == Entry::Kind::number ? "is_number" : "is_formula", true);
    }
    each("rank", entry.rank);
    if (entry.is_best) each("is_best", true);
    each("sign", entry.sign);
    each("aside", std::string(trim(entry.spread + " " + entry.aside)));
    each("marks", footnotes.marks(entry));
    each("link", entry.link);
  }
  return all;
}

// A script would round them.
void quote_large_integers(Json& json) {
  constexpr double kExact = 0x1p53;
  if (json.is_number_integer() && std::abs(json.get<double>()) >= kExact) json = dump(json);
  if (!json.is_structured()) return;
  for (Json& inner : json) quote_large_integers(inner);
}

// Removes and returns what is the same in all the objects.
Json take_common(Json& objects) {
  Json common = Json::object();
  if (objects.empty()) return common;
  for (const auto& [key, value] : objects.front().items()) {
    const auto has_it = [&](const Json& object) {
      return object.contains(key) && object[key] == value;
    };
    if (std::ranges::all_of(objects, has_it)) common[key] = value;
  }
  for (Json& object : objects) {
    for (const auto& entry : common.items()) object.erase(entry.key());
  }
  return common;
}

Json job_data(const Part& part, bool with_output) {
  const Record& record = *part.record;
  const Request& request = record.header.request;
  const auto order = request.command.empty() ? std::nullopt : std::optional(parse_setup(request));
  Json probes = Json::array();
  for (const Probe& probe : record.probes) {
    Json& entry = probes.emplace_back(probe);
    if (order) entry["command"] = pasteable(*order, probe.subject());
    if (!with_output) entry.erase("line");
    for (const char* stream : kStreams) {
      if (with_output) FieldWriter{entry}(stream, record.kept_output(probe, stream));
    }
  }
  quote_large_integers(probes);
  Json common = take_common(probes);
  return {{"name", part.cell.name},
          {"options", request.settings},
          {"common", std::move(common)},
          {"probes", std::move(probes)}};
}

}  // namespace

std::string table_data(const Grid& grid) {
  const Footnotes footnotes(grid);
  Strings rows;
  for (const GridRow& row : grid.rows) {
    Json groups = Json::array();
    for (const Entries& group : row.groups) groups.push_back(entries_data(group, footnotes));
    rows.push_back(
        dump({{"labels", entries_data(row.labels, footnotes)}, {"groups", std::move(groups)}}));
  }
  Json notes = Json::array();
  for (const auto& [letter, note] : footnotes.all()) notes.push_back(Json::array({letter, note}));
  std::string text = dump({{"title", grid.title},
                           {"label_titles", grid.label_titles},
                           {"group_title", grid.group_title},
                           {"groups", entries_data(grid.groups, footnotes)},
                           {"measures", grid.measures},
                           {"legend", grid.full_legend()},
                           {"footnotes", std::move(notes)}});
  text.back() = ',';
  return text + "\"rows\":[" + join(rows, ",") + "]}";
}

Json chart_data(const Chart& chart) { return chart; }

Json runs_data(const Series& series, bool with_output) {
  Json data{{"jobs", Json::array()}, {"proof", Json::array()}};
  for (const Part* part : series.parts) {
    if (part->record) data["jobs"].push_back(job_data(*part, with_output));
  }
  if (series.at_limit() != nullptr) data["proof"].push_back(std::to_string(*series.limit->largest));
  if (series.limit && series.limit->is<verdict::Found, verdict::None>() && series.limit->over) {
    data["proof"].push_back(std::to_string(*series.limit->over));
  }
  return data;
}

}  // namespace howbig
