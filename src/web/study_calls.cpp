#include "app/draft.hpp"
#include "app/outputs.hpp"
#include "app/proposal.hpp"
#include "base/spawn.hpp"
#include "order/metric_rule.hpp"
#include "report/summary.hpp"
#include "study/sections.hpp"
#include "study/study_file.hpp"
#include "web/calls.hpp"

namespace howbig {

void fields(auto& each, Is<Square> auto& square) {
  each("searches", square.searches);
  each("instances", square.instances);
  each("runs_files", square.runs_files);
}

namespace {

Json options_data(const Options& options) {
  Json all = Json::array();
  for (const Option& option : options) {
    const bool has_lines = option.shape == Shape::script || option.has(Option::kPairs) ||
                           (option.has(Option::kRepeats) && option.shape != Shape::list);
    all.push_back({{"key", option.name},
                   {"group", option.group},
                   {"help", option.help},
                   {"label", option.label},
                   {"is_flag", option.shape == Shape::flag},
                   {"has_lines", has_lines},
                   {"choices", Strings(option.choices.begin(), option.choices.end())}});
  }
  return all;
}

std::string describe_setting(Desk& desk, const Json& /*given*/) {
  Options keys = study_keys();
  keys.append_range(order_options());
  Json outputs = Json::array();
  for (const OutputFile& file : output_files()) {
    outputs.push_back({{"name", file.name}, {"about", file.about}});
  }
  return dump({{"folder", desk.workspace.root().string()},
               {"has_slurm", find_program("sbatch").has_value()},
               {"keys", options_data(keys)},
               {"report_keys", options_data(options_of<Outputs>())},
               {"outputs", std::move(outputs)}});
}

std::string open_study(Desk& desk, const Json& given) {
  const StudyText study = desk.workspace.open(given.at("file"));
  if (given.value("known", Json()) == study.version) return kNothingNew;
  return dump({{"text", study.text}, {"version", study.version}});
}

std::string save_study(Desk& desk, const Json& given) {
  Json json = Json::object();
  FieldWriter{json}("version",
                    desk.workspace.save(given.at("file"), {given.at("text"), given.at("version")}));
  return dump(json);
}

std::string changed_text(const std::string& text, const Json& change) {
  TomlEditor file(text);
  const std::string kind = change.at("kind");
  const Strings section = change.value("section", Strings());
  if (kind == "field") set_field(file, {section, change.at("key")}, change.at("text"));
  if (kind == "square") {
    set_square(file, change.at("row"), change.at("column"), change.at("square"));
  }
  if (kind == "add") add_section(file, section);
  if (kind == "rename") rename_section(file, section, change.at("name"));
  if (kind == "remove") remove_section(file, section);
  return file.text();
}

Json mistake_data(const Mistake& mistake) {
  Json json{{"problem", mistake.problem}, {"line", mistake.line}};
  if (mistake.field) {
    json.update({{"section", mistake.field->section}, {"key", mistake.field->key}});
  }
  return json;
}

std::string revise_study(const Workspace& workspace, const Json& given) {
  std::string text = given.at("text");
  check_length_of_study(text);
  if (given.contains("change")) text = changed_text(text, given["change"]);
  const DraftReview review = review_draft(text, workspace.study_file(given.at("file")));
  Json json{
      {"text", text},
      {"jobs", review.jobs},
      {"strays", review.strays},
      {"asked", {{"tool", keys_asked_of("tool", text)}, {"model", keys_asked_of("model", text)}}}};
  FieldWriter{json}("worst", review.worst_seconds);
  FieldWriter{json}("sections", review.fields);
  if (const auto& board = review.board) {
    json["board"] = {{"tools", board->tools}, {"models", board->models}, {"rows", board->rows}};
  }
  if (review.mistake) json["mistake"] = mistake_data(*review.mistake);
  return dump(json);
}

StudyPlan plan_given(const Workspace& workspace, const Json& given) {
  check_length_of_study(given.at("text"));
  return parse_study(given["text"], workspace.study_file(given.at("file")));
}

std::string preview_tryout(const Workspace& workspace, const Json& given) {
  const Cell run = single_run(plan_given(workspace, given), given.at("tool"), given.at("model"), 1);
  return dump({{"order", order_text(run.request)},
               {"instance", run.files.empty() ? "" : run.files.front()}});
}

std::string start_tryout(Desk& desk, const Json& given) {
  const StudyPlan plan = plan_given(desk.workspace, given);
  const Cell run =
      single_run(plan, given.at("tool"), given.at("model"), parse_size(given.value("size", "1")));
  return dump(desk.tryout.emplace(plan, run, desk.background).id());
}

bool is_of_tryout(const Desk& desk, const Json& given) {
  return desk.tryout && given.at("id") == desk.tryout->id();
}

std::string end_tryout(Desk& desk, const Json& given) {
  if (is_of_tryout(desk, given)) desk.tryout.reset();
  return "{}";
}

std::optional<ProbeInFull> tried_run(const Desk& desk, const Json& given) {
  if (!is_of_tryout(desk, given)) refuse("it was stopped");
  return desk.tryout->outcome();
}

Strings lines_printed(const ProbeInFull& run) {
  Strings lines;
  for (const auto& [stream, text] : run.output) {
    for (std::string_view line : split(text, "\n")) {
      if (line.ends_with('\r')) line.remove_suffix(1);
      lines.emplace_back(line);
    }
  }
  return lines;
}

std::string show_tryout(Desk& desk, const Json& given) {
  const auto run = tried_run(desk, given);
  if (!run) return "{}";
  const Probe& probe = run->probe;
  Strings facts;
  for (const auto& [name, amount] : probe.used()) {
    if (!is_metric(name)) facts.push_back(name + " " + format_amount(name, amount));
  }
  for (const auto& [name, value] : probe.metrics) facts.push_back(name + " " + to_text(value));
  if (probe.outcome == Outcome::failed) facts.push_back(failure_text(probe));
  std::vector<Strings> lines;
  for (const std::string& line : lines_printed(*run)) {
    for (std::string& piece : lines.emplace_back(split_at_numbers(line))) {
      piece = printable(without_colours(piece));
    }
  }
  return dump({{"outcome", probe.outcome}, {"facts", facts}, {"lines", lines}});
}

std::string pick_metric(Desk& desk, const Json& given) {
  const auto run = tried_run(desk, given);
  const MetricRule rule =
      metric_rule(run ? lines_printed(*run) : Strings(), given.at("line"), given.at("piece"));
  if (std::ranges::count_if(run->output, [pattern = Pattern(rule.pattern)](const auto& stream) {
        return pattern.first_line(stream.second).has_value();
      }) > 1) {
    refuse("both streams have such a line, and either may come last; write a metric of your own");
  }
  return dump({{"name", rule.name}, {"pattern", rule.pattern}, {"value", rule.value}});
}

}  // namespace

Calls study_calls() {
  return {{"setting", describe_setting}, {"open", open_study},        {"save", save_study},
          {"revise", revise_study},      {"preview", preview_tryout}, {"try", start_tryout},
          {"untry", end_tryout},         {"tried", show_tryout},      {"metric", pick_metric}};
}

}  // namespace howbig
