#include "report/data.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "record/codec.hpp"
#include "report/score.hpp"

namespace howbig {

void fields(auto& each, Is<Instance> auto& instance) {
  each("status", instance.status_name());
  each("limited_by", instance.limited_by);
  each("runs", instance.runs);
  each("passes", instance.passes);
  each("median_seconds", instance.median_of(resource::kTime));
  if (const Reading* time = instance.reading(resource::kTime)) {
    each("min_seconds", time->least);
    each("max_seconds", time->most);
  }
  each("median_bytes", instance.median_of(resource::kMemory));
  each("median_cpu_seconds", instance.median_of(resource::kCpu));
  each("median_gpu_bytes", instance.median_of(resource::kGpuMemory));
  if (instance.runs_to_come > 0) each("runs_to_come", instance.runs_to_come);
  each("metrics", instance.metrics());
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

Json labels_of(const Series& series) {
  Json json{{"model", series.model}, {"tool", series.tool}};
  for (const auto& [name, value] : series.cell().values()) json["values"][name] = value;
  return json;
}

template <class Visit>
void for_each_probe_entry(const Figures& figures, Visit visit) {
  figures.for_each_probe([&](const Series& series, const Part& part, const Probe& probe) {
    Json entry = labels_of(series);
    entry["job"] = part.cell.name;
    entry.update(Json(probe));
    entry.erase("line");  // The target's output is private.
    if (!probe.file.empty()) entry.erase("n");
    if (const Snapshot* snapshot = part.record->environment(probe.environment)) {
      FieldWriter{entry}("host", snapshot->text("host.name"));
    }
    entry["warnings"] = series.warnings;
    visit(entry);
  });
}

template <class Visit>
void for_each_entry(const Figures& figures, Visit visit) {
  for (const Series& series : figures.series) {
    const auto labelled = [&](const Json& entry) {
      Json json = labels_of(series);
      json.update(entry);
      if (!series.hardware.empty()) json["hardware"] = join(series.hardware, "; ");
      FieldWriter{json}("error", join(series.errors, "; "));
      json["warnings"] = series.warnings;
      return json;
    };
    if (series.limit) {
      Json limit = labelled(result_object(*series.limit, {}));
      if (series.gap) limit["status"] = *series.gap;
      limit["budget"] = series.budget;
      if (const Instance* proof = series.at_limit()) {
        FieldWriter{limit}("metrics", proof->metrics());
      }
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

// Its columns are keys of the entries, and then a column for each metric.
class Csv {
 public:
  Csv(Strings keys, const Figures& figures) : keys_(std::move(keys)), metrics_(figures.metrics) {
    Strings titles = keys_;
    for (const std::string& name : metrics_) {
      titles.push_back(csv_cell(std::ranges::contains(keys_, name) ? "metric." + name : name));
    }
    text_ = join(titles, ",") + "\n";
  }

  void add(const Json& entry) {
    add_cells(entry, keys_);
    add_cells(entry.value("metrics", Json()), metrics_);
    text_.back() = '\n';
  }

  std::string take() { return std::move(text_); }

 private:
  void add_cells(const Json& object, const Strings& keys) {
    for (const std::string& key : keys) {
      if (const auto found = object.find(key); found != object.end()) text_ += csv_cell(*found);
      text_ += ',';
    }
  }

  Strings keys_;
  Strings metrics_;
  std::string text_;
};

}  // namespace

std::string to_csv(const Figures& figures) {
  Csv csv({"kind",
           "model",
           "tool",
           "n",
           "status",
           "largest",
           "over",
           "limited_by",
           "runs",
           "passes",
           "median_seconds",
           "min_seconds",
           "max_seconds",
           "median_bytes",
           "hardware",
           "mixed_hardware",
           "warnings",
           "estimate",
           "low",
           "high",
           "chance",
           "let",
           "file",
           "files",
           "solved",
           "par2",
           "median_cpu_seconds",
           "median_gpu_bytes",
           "runs_to_come",
           "error"},
          figures);
  const auto add_row = [&](const char* kind, Json entry) {
    entry["kind"] = kind;
    entry["mixed_hardware"] = figures.mixed_hardware;
    csv.add(entry);
  };
  for_each_entry(figures, add_row);
  for (const std::string& warning : figures.agreement.warnings) {
    add_row("warning", {{"warnings", warning}});
  }
  return csv.take();
}

std::string probes_to_csv(const Figures& figures) {
  Csv csv({"model",
           "tool",
           "job",
           "index",
           "n",
           "seed",
           "file",
           "values",
           "let",
           "outcome",
           "limited_by",
           "rule",
           "seconds",
           "cpu_seconds",
           "bytes",
           "gpu_bytes",
           "prepare_seconds",
           "exit_code",
           "signal",
           "started_at",
           "host",
           "warnings"},
          figures);
  for_each_probe_entry(figures, [&](const Json& entry) { csv.add(entry); });
  return csv.take();
}

std::string probes_to_json(const Figures& figures) {
  Strings entries;
  for_each_probe_entry(figures, [&](const Json& entry) { entries.push_back(dump(entry)); });
  return fmt::format("{{\"probes\":[{}],\n\"notes\":{}}}\n", join(entries, ",\n"),
                     dump(figures.notes()));
}

std::string to_json_report(const Figures& figures) {
  std::map<std::string, Strings> entries;
  for_each_entry(
      figures, [&](const char* kind, const Json& entry) { entries[kind].push_back(dump(entry)); });
  return fmt::format(
      "{{\"limits\":[{}],\n\"instances\":[{}],\n\"scores\":[{}],\n\"files\":[{}],\n\"mixed_"
      "hardware\":{},\"compared\":{},\"agreed\":{},\"notes\":{}}}\n",
      join(entries["limit"], ",\n"), join(entries["instance"], ",\n"),
      join(entries["score"], ",\n"), join(entries["file"], ",\n"), figures.mixed_hardware,
      figures.agreement.compared, figures.agreement.agreed, dump(figures.notes()));
}

}  // namespace howbig
