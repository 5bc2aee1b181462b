#include "cli/study_view.hpp"

#include <algorithm>

#include "cli/progress.hpp"
#include "order/spelling.hpp"
#include "report/job_words.hpp"
#include "report/score.hpp"

namespace howbig {
namespace {

// Of the jobs that one tool's files were dealt to, the one that most needs looking at speaks.
Strings files_row(const Parts& kin) {
  const auto failure = [](const Part* part) {
    return part->result() != nullptr ? part->result()->as<verdict::Failed>() : nullptr;
  };
  const Part* worst = std::ranges::max(kin, {}, [&](const Part* part) {
    using enum JobState;
    constexpr std::array kRising{done, queued, stopped, running, error};
    return std::pair(std::ranges::find(kRising, part->state) - kRising.begin(),
                     failure(part) != nullptr);
  });
  std::string text = files_in_words(kin);
  if (failure(worst) != nullptr) {
    text += "; " + failure(worst)->reason;
  } else if (worst->state != JobState::done && !detail_of(*worst).empty()) {
    text += "; " + detail_of(*worst);
  }
  return {worst->cell.model, worst->cell.tool, "files", name_of(worst->state), text};
}

std::vector<Strings> rows_of(const Collection& parts) {
  std::vector<Strings> rows;
  for (const Parts& kin : by_kin(parts)) {
    const Part& part = *kin.front();
    const Cell& cell = part.cell;
    rows.push_back(cell.files.empty() ? Strings{cell.model, cell.tool, name_of(cell.kind),
                                                name_of(part.state), detail_of(part)}
                                      : files_row(kin));
  }
  return rows;
}

bool is_on_a_frontier(const Part& part) {
  return part.cell.kind == Kind::search && !part.cell.values().empty();
}

Json frontier_json(const Collection& parts) {
  Json frontier = Json::array();
  for (const Part& part : parts) {
    if (!is_on_a_frontier(part)) continue;
    Json& entry = frontier.emplace_back();
    for (const auto& [name, value] : part.cell.values()) entry["values"][name] = value;
    entry.update({{"model", part.cell.plain_model()},
                  {"tool", part.cell.plain_tool()},
                  {"status", part.state}});
    if (part.result() != nullptr) entry.update(result_object(*part.result(), part.record->folder));
  }
  return frontier;
}

// As `run` prints a bound only if it has one, a line has the status in its place.
std::string frontier_lines(const Collection& parts) {
  std::string lines;
  for (const Part& part : parts) {
    if (!is_on_a_frontier(part)) continue;
    for (const auto& [name, value] : part.cell.values()) lines += printable(value) + "\t";
    const Result* result = part.result();
    if (result == nullptr) {
      lines += name_of(part.state);
    } else {
      lines += result->is<verdict::Found, verdict::Max, verdict::Estimated>()
                   ? std::to_string(*result->bound())
                   : result->status();
    }
    lines += "\n";
  }
  return lines;
}

std::string plan_text(const Cell& cell) {
  if (cell.kind == Kind::search) return cell.tool;
  return fmt::format("{} ({} x {})", cell.tool, cell.instances.size() + cell.files.size(),
                     cell.repeats);
}

std::string study_text(const StudyStanding& study) {
  std::map<std::string, int> counts;
  double spent = 0;
  for (const Part& part : study.parts) {
    ++counts[name_of(part.state)];
    if (part.record) {
      spent += part.result() != nullptr ? part.result()->spent_seconds : part.record->spent();
    }
  }
  Strings totals;
  for (const auto& [state, count] : counts) totals.push_back(fmt::format("{} {}", count, state));
  const std::size_t compared = study.agreement.compared;
  const std::string agreed =
      study.agreement.holds() && compared > 0
          ? fmt::format("the tools agree on {} compared; ", counted(compared, "result"))
          : "";
  return fmt::format("{}{}; {}{} spent; the record is in {}\n", columns(rows_of(study.parts)),
                     join(totals, ", "), agreed, format_duration(spent),
                     printable(study.folder.native()));
}

}  // namespace

Settings changes_of(const Arguments& arguments) {
  Settings changes = arguments.request().settings;
  for (const Option& option : options_of<Workers>()) changes.erase(std::string(option.name));
  return changes;
}

Queueing queueing_of(const Arguments& arguments) {
  auto queueing = arguments.get<Queueing>();
  queueing.quiet = arguments.quiet;
  return queueing;
}

Exit exit_for(const StudyStanding& study) {
  const auto is_broken = [](const Part& part) {
    return part.state == JobState::error ||
           (part.result() != nullptr && part.result()->is<verdict::Failed>());
  };
  if (std::ranges::any_of(study.parts, is_broken)) return kBroken;
  if (std::ranges::count(study.parts, JobState::done, &Part::state) < std::ssize(study.parts)) {
    return kUnfinished;
  }
  return study.agreement.holds() ? kAnswered : kNoneOrDifferent;
}

Json study_json(const StudyStanding& study) {
  Json jobs = Json::array();
  for (const Part& part : study.parts) {
    const Cell& cell = part.cell;
    Json& job = jobs.emplace_back(Json{{"name", cell.name},
                                       {"model", cell.model},
                                       {"tool", cell.tool},
                                       {"kind", cell.kind},
                                       {"state", part.state}});
    if (part.state == JobState::error) job["error"] = part.error;
    if (part.result() != nullptr) job.update(result_object(*part.result(), part.record->folder));
    if (part.record && part.record->started) {
      Started latest = *part.record->started;
      const Bracket bracket = bracket_of(*part.record);
      latest.largest = bracket.largest;
      latest.over = bracket.over;
      job.update(encode(latest));
    }
    if (part.record && part.result() == nullptr) job["spent_seconds"] = part.record->spent();
    if (part.record && !part.record->in_flight.empty()) {
      job["in_flight"] = in_flight_json(*part.record);
    }
    job.erase("beside");
    job.erase("type");
  }
  Json json{{"jobs", std::move(jobs)},
            {"compared", study.agreement.compared},
            {"warnings", study.warnings},
            {"out", study.folder.string()}};
  for (const Parts& kin : by_kin(study.parts)) {
    const Cell& cell = kin.front()->cell;
    if (cell.files.empty()) continue;
    const Score score = score_of(judge_files(kin), {});
    json["scores"].push_back({{"model", cell.model},
                              {"tool", cell.tool},
                              {"files", score.files},
                              {"solved", score.solved}});
  }
  FieldWriter{json}("frontier", frontier_json(study.parts));
  return json;
}

void show_status(const StudyStanding& study, const Display& display) {
  display.json ? print_json(study_json(study)) : print(study_text(study));
  if (!display.json) warn(study.warnings);
}

Exit show(const StudyOutcome& outcome, const Display& display) {
  if (const auto* printed = std::get_if<JobCommands>(&outcome)) {
    for (const Strings& command : printed->commands) print(shell_line(command) + "\n");
    return kAnswered;
  }
  if (const auto* submitted = std::get_if<Submitted>(&outcome)) {
    if (!display.quiet) {
      say(fmt::format("To follow it: howbig status {}\n", shell_quote(submitted->folder.native())));
    }
    if (display.json) print_json(study_json(*submitted));
    return kAnswered;
  }
  const auto& study = std::get<StudyStanding>(outcome);
  if (!display.quiet) say("\n" + study_text(study));
  warn(study.warnings);
  if (display.json) {
    print_json(study_json(study));
  } else if (study.is_of_a_command) {
    print(frontier_lines(study.parts));
  }
  return exit_for(study);
}

Exit show(const std::vector<JobEstimate>& jobs, const Display& display) {
  std::vector<Strings> rows;
  std::map<std::pair<std::string, std::string>, Strings> commands;
  Json json{{"jobs", Json::array()}};
  for (const auto& [name, cells, done, worst] : jobs) {
    Strings tools;
    Json& entry = json["jobs"].emplace_back(Json{{"name", name}, {"done", done}});
    for (const Cell& cell : cells) {
      tools.push_back(plan_text(cell));
      Json& command = entry["commands"].emplace_back(
          Json{{"tool", cell.tool}, {"command", cell.request.command}});
      Strings& lines = commands[{cell.model, cell.tool}] = {format_command(cell.request.command)};
      for (const std::string& prepare : cell.request.values_of("prepare")) {
        command["prepare"] = prepare;
        lines.insert(lines.begin(), prepare);
      }
    }
    const std::string time = worst ? format_duration(*worst) : "no time limit";
    rows.push_back({name, done ? "done" : time, join(tools, ", ")});
    if (worst) entry["worst_case_seconds"] = *worst;
  }
  const bool bounded = worst_seconds_of(jobs).has_value();
  const double hours = known_seconds_of(jobs) / 3600;
  if (bounded) json["worst_case_hours"] = hours;
  std::vector<Strings> command_rows;
  for (const auto& [names, lines] : commands) {
    for (auto labels = names; const std::string& line : lines) {
      command_rows.push_back(
          {std::exchange(labels.first, ""), std::exchange(labels.second, ""), line});
    }
  }
  display.json
      ? print_json(json)
      : print(fmt::format("{}\n{}{}; at worst about {:.3g} hours of machine time{}\n",
                          columns(command_rows), columns(rows), counted(rows.size(), "job"), hours,
                          bounded ? "" : ", besides the jobs without a time limit"));
  return kAnswered;
}

}  // namespace howbig
