#include "app/by_hand.hpp"
#include "app/outputs.hpp"
#include "app/reproduce.hpp"
#include "base/sha256.hpp"
#include "report/comparison_words.hpp"
#include "web/calls.hpp"
#include "web/series_data.hpp"

namespace howbig {
namespace {

const RecordMonitor& monitor_named(Desk& desk, const std::string& record) {
  const fs::path folder = desk.workspace.inside(record);
  RecordMonitor& monitor = desk.monitors.try_emplace(folder, folder).first->second;
  monitor.refresh(desk.queue);
  return monitor;
}

const RecordMonitor& monitor_of(Desk& desk, const Json& given) {
  return monitor_named(desk, given.at("record").get_ref<const std::string&>());
}

// By its name in the workspace; empty if it is not there.
std::string study_file_of(const Desk& desk, const StudyPlan& plan) {
  const fs::path name = fs::path(plan.file).lexically_relative(desk.workspace.root());
  return !name.empty() && *name.begin() != ".." && is_file(plan.file) ? name : "";
}

Json summary_data(Desk& desk, const std::string& record) {
  const RecordMonitor& monitor = monitor_named(desk, record);
  const StudyPlan& plan = monitor.plan();
  std::set<std::string> tools;
  std::set<std::string> models;
  std::set<std::string> notes;
  Strings commands;
  for (const Cell& cell : plan.cells) {
    if (tools.insert(cell.plain_tool()).second) commands.push_back(join(cell.request.command, " "));
    if (!cell.plain_model().empty()) models.insert(cell.plain_model());
    for (std::string& note : cell.request.values_of("declare")) notes.insert(std::move(note));
  }
  std::map<std::string, int> states;
  std::set<std::string> warnings;
  for (const JobLine& line : monitor.lines()) {
    ++states[line.state];
    warnings.insert_range(line.warnings);
  }
  const bool is_single = monitor.lines().size() == 1;
  return {{"study", plan.file.empty() ? "" : fs::path(plan.file).filename()},
          {"tools", tools},
          {"models", models},
          {"notes", notes},
          {"commands", commands},
          {"states", states},
          {"caveats", warnings.size()},
          {"is_active", monitor.is_active()},
          {"slurm_trouble", monitor.slurm_trouble()},
          {"changed", monitor.changed_at()},
          {"detail", is_single ? monitor.lines().front().detail : ""}};
}

std::string list_archive(Desk& desk, const Json& given) {
  const Workspace::Contents contents = desk.workspace.contents();
  Json records = Json::array();
  for (const std::string& name : contents.records) {
    Json& entry = records.emplace_back(Json{{"name", name}});
    try {
      entry.update(summary_data(desk, name));
    } catch (const UserError& error) {
      entry["error"] = error.problem;
    }
  }
  Json json{{"studies", contents.studies},
            {"records", std::move(records)},
            {"is_cut_short", contents.is_cut_short}};
  json["mark"] = sha256(dump(json));
  return given.value("known", Json()) == json["mark"] ? kNothingNew : dump(json);
}

Json line_data(const Cell& cell, const JobLine& line) {
  Json flights = Json::array();
  for (const Started& started : line.in_flight) {
    flights.push_back({{"subject", Subject{.n = started.n, .file = started.file}.text()},
                       {"node", started.host},
                       {"since", started.started_at}});
  }
  Json json{
      {"name", cell.name},           {"tool", cell.tool},
      {"model", cell.model},         {"kind", cell.files.empty() ? name_of(cell.kind) : "files"},
      {"state", line.state},         {"detail", line.detail},
      {"node", line.node},           {"probes", line.probes},
      {"spent", line.spent_seconds}, {"revision", line.revision},
      {"warnings", line.warnings},   {"flights", std::move(flights)}};
  FieldWriter{json}("worst", line.worst_seconds);
  FieldWriter{json}("limit", line.time_limit);
  return json;
}

// Only what has changed since the revision that the page has.
std::string watch_record(Desk& desk, const Json& given) {
  const RecordMonitor& monitor = monitor_of(desk, given);
  const StudyPlan& plan = monitor.plan();
  const std::int64_t since = given.at("since");
  const Background::News news = desk.background.news_of(monitor.folder());
  const bool is_active = monitor.is_active() || news.is_running;
  const std::string mark =
      fmt::format("{} {} {} {} {}", monitor.revision(), is_active, news.messages.size(),
                  monitor.awaits_slurm(), monitor.slurm_trouble());
  if (given.value("known", Json()) == mark) return kNothingNew;
  Json lines = Json::array();
  for (std::size_t place = 0; place < plan.cells.size(); ++place) {
    const JobLine& line = monitor.lines()[place];
    if (line.revision > since) lines.push_back(line_data(plan.cells[place], line));
  }
  return dump(
      {{"revision", monitor.revision()},
       {"is_whole", since < monitor.plan_revision()},
       {"lines", std::move(lines)},
       {"mark", mark},
       {"is_study", monitor.is_study()},
       {"file", study_file_of(desk, plan)},
       {"uses_slurm", is_folder(slurm_folder(monitor.folder()))},
       {"awaits_slurm", monitor.awaits_slurm()},
       {"slurm_trouble", monitor.slurm_trouble()},
       {"names_slurm", !plan.slurm.empty()},
       {"has_agreement",
        std::ranges::any_of(plan.cells, [](const Cell& cell) { return !cell.agree.empty(); })},
       {"is_active", is_active},
       {"has_refused", news.has_refused},
       {"messages", news.messages}});
}

std::string show_disputes(const Workspace& workspace, const Json& given) {
  const fs::path folder = workspace.inside(given.at("record"));
  std::vector<Cell> cells = read_study(folder).value_or(StudyPlan()).cells;
  std::erase_if(cells, [&](const Cell& cell) {
    return cell.agree.empty() || given.value("model", cell.model) != cell.model;
  });
  return dump(check_agreement(read_parts(folder, cells)).warnings);
}

Part job_asked(Desk& desk, const Json& given) {
  return monitor_of(desk, given).read_job(given.at("job"));
}

std::string show_series(Desk& desk, const Json& given) {
  return dump(
      series_data(monitor_of(desk, given).read_series(given.at("tool"), given.at("model"))));
}

std::string show_cost(Desk& desk, const Json& given) {
  const Size n = parse_size(given.at("size").get<std::string>());
  return dump(likely_cost(record_or_order(job_asked(desk, given)), n));
}

std::string show_output(Desk& desk, const Json& given) {
  const Part part = job_asked(desk, given);
  if (!part.record) refuse("nothing has been run");
  const ProbeInFull run = probe_of(*part.record, given.at("probe"));
  Json json{{"line", run.probe.line}};
  for (const auto& [stream, text] : run.output) json[stream] = text;
  return dump(json);
}

Reporter reporter_of(const Workspace& workspace, const Json& given) {
  return Reporter({{workspace.inside(given.at("record"))}, {}, {}});
}

std::string show_overview(const Workspace& workspace, const Json& given) {
  Strings members;
  for (const auto& [id, json] : reporter_of(workspace, given).overview()) {
    members.push_back(dump(id) + ":" + json);
  }
  return "{" + join(members, ",") + "}";
}

std::string show_outputs(Desk& desk, const Json& given) {
  const auto outputs = parse<Outputs>(monitor_of(desk, given).plan().report);
  return dump({{"files", outputs.files},
               {"columns", join(outputs.columns, ", ")},
               {"width", outputs.width}});
}

std::string download_output(const Workspace& workspace, const Json& given) {
  return make_output(reporter_of(workspace, given),
                     output_file(given.at("name").get<std::string>()),
                     parse<Outputs>(given.at("options").get<Settings>()));
}

std::string compare_two(const Workspace& workspace, const Json& given) {
  const Comparison comparison = compare_records(workspace.inside(given.at("before")),
                                                workspace.inside(given.at("after")), {});
  Json pairs = Json::array();
  for (const PairComparison& pair : comparison.pairs) {
    pairs.push_back(
        {{"name", pair.name}, {"holds", pair.holds()}, {"rows", comparison_rows(pair)}});
  }
  return dump({{"holds", comparison.holds()},
               {"conclusion", conclusion_of(comparison.pairs)},
               {"pairs", std::move(pairs)}});
}

}  // namespace

Calls record_calls() {
  return {{"archive", list_archive},   {"watch", watch_record},   {"disputes", show_disputes},
          {"series", show_series},     {"cost", show_cost},       {"output", show_output},
          {"overview", show_overview}, {"outputs", show_outputs}, {"download", download_output},
          {"compare", compare_two}};
}

}  // namespace howbig
