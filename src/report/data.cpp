#include "report/data.hpp"

#include <fmt/format.h>

#include "record/codec.hpp"
#include "report/score.hpp"

namespace howbig {

void fields(auto& each, Is<Instance> auto& instance) {
  each("status", instance.status_name());
  each("limited_by", instance.limited_by);
  each("runs", instance.runs);
  each("passes", instance.passes);
  each("median_seconds", instance.median_seconds);
  each("min_seconds", instance.min_seconds);
  each("max_seconds", instance.max_seconds);
  each("median_bytes", instance.median_bytes);
}

void fields(auto& each, Is<Score> auto& score) {
  each("files", score.files);
  each("solved", score.solved);
  each("over_budget", score.over);
  each("failed", score.failed);
  each("not_run", score.not_run);
  each("par2", score.par2);
}

namespace {

template <class Visit>
void for_each_entry(const Figures& figures, Visit visit) {
  for (const Series& series : figures.series) {
    const auto labelled = [&](const Json& entry) {
      Json json{{"model", series.model}, {"tool", series.tool}};
      for (const auto& [name, value] : series.cell->values()) json["values"][name] = value;
      json.update(entry);
      if (!series.hardware.empty()) json["hardware"] = join(series.hardware, "; ");
      json["warnings"] = series.warnings;
      return json;
    };
    if (series.limit) {
      Json limit = labelled(result_object(*series.limit, {}));
      if (series.gap) limit["status"] = *series.gap;
      limit["budget"] = series.budget;
      visit("limit", limit);
    }
    for (const auto& [n, instance] : series.instances) {
      Json entry{{"n", n}};
      if (!series.formulas.empty()) entry["let"] = computed_at(series.formulas, n);
      entry.update(Json(instance));
      visit("instance", labelled(entry));
    }
    if (!series.files.empty()) {
      visit("score", labelled(Json(score_of(series.files, series.budget))));
    }
    for (const auto& [file, instance] : series.files) {
      Json entry{{"file", file}};
      entry.update(Json(instance));
      visit("file", labelled(entry));
    }
  }
}

std::string csv_cell(const Json& value) {
  if (value.is_array()) return csv_cell(join(value.get<Strings>(), " | "));
  if (value.is_object()) {
    const auto values = value.get<StringMap>();
    return csv_cell(with_values("", {values.begin(), values.end()}));
  }
  if (!value.is_string()) return dump(value);
  std::string text = printable(value.get_ref<const std::string&>());
  if (trim(text).find_first_of("=+-@") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"") == text.npos) return text;
  return '"' + replace_all(text, "\"", "\"\"") + '"';
}

}  // namespace

std::string to_csv(const Figures& figures) {
  const Strings columns{"model",        "tool",           "n",           "status",
                        "largest",      "over",           "limited_by",  "runs",
                        "passes",       "median_seconds", "min_seconds", "max_seconds",
                        "median_bytes", "hardware"};
  const Strings further{"estimate", "low",   "high",   "chance", "let",
                        "file",     "files", "solved", "par2"};
  std::string out =
      fmt::format("kind,{},mixed_hardware,warnings,{}\n", join(columns, ","), join(further, ","));
  const auto add_row = [&](const char* kind, const Json& entry) {
    const auto add_cells = [&](const Strings& keys) {
      for (const std::string& key : keys) {
        out += "," + (entry.contains(key) ? csv_cell(entry[key]) : "");
      }
    };
    out += kind;
    add_cells(columns);
    out += (figures.mixed_hardware ? ",true," : ",false,") + csv_cell(entry["warnings"]);
    add_cells(further);
    out += "\n";
  };
  for_each_entry(figures, add_row);
  for (const std::string& warning : figures.agreement) add_row("warning", {{"warnings", warning}});
  return out;
}

std::string to_json_report(const Figures& figures) {
  std::map<std::string, Strings> entries;
  for_each_entry(
      figures, [&](const char* kind, const Json& entry) { entries[kind].push_back(dump(entry)); });
  return fmt::format(
      "{{\"limits\":[{}],\n\"instances\":[{}],\n\"scores\":[{}],\n\"files\":[{}],\n\"mixed_"
      "hardware\":{},\"notes\":{}}}\n",
      join(entries["limit"], ",\n"), join(entries["instance"], ",\n"),
      join(entries["score"], ",\n"), join(entries["file"], ",\n"), figures.mixed_hardware,
      dump(figures.notes()));
}

}  // namespace howbig
