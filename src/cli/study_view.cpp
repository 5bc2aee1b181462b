#include "cli/study_view.hpp"

#include <algorithm>

#include "cli/progress.hpp"

namespace howbig {
namespace {

std::string detail_of(const Result& result) {
  if (result.is<verdict::Found>()) {
    return fmt::format("largest {}, limited by {}", *result.largest, result.limited_by);
  }
  if (result.is<verdict::Max>()) {
    return fmt::format("largest {}, the most allowed", *result.largest);
  }
  if (result.is<verdict::None>()) return "no size fits";
  if (const auto* failed = result.as<verdict::Failed>()) {
    return fmt::format("failed at n={}: {}", failed->at, failed->reason);
  }
  if (const auto* unfinished = result.as<verdict::Unfinished>()) {
    return "unfinished: " + unfinished->reason;
  }
  return counted(static_cast<std::size_t>(result.probes), "run") +
         (result.skipped.empty() ? "" : ", " + counted(result.skipped.size(), "size") + " not run");
}

std::string detail_of(const Part& part) {
  if (part.state == JobState::error) return part.error;
  if (part.result() != nullptr) return detail_of(*part.result());
  if (!part.record || !part.record->started) return {};
  const Started& started = *part.record->started;
  const std::string bracket = format_bracket(started.largest, started.over);
  Strings places;
  for (const Started& each :
       part.record->in_flight.empty() ? std::vector{started} : part.record->in_flight) {
    places.push_back(
        fmt::format("on {} at n={}", each.host.empty() ? "no node yet" : each.host, each.n));
  }
  return fmt::format("{}{}", join(places, ", "), bracket.empty() ? "" : ", bound in " + bracket);
}

std::string study_text(const StudyStanding& study) {
  std::vector<Strings> rows;
  std::map<std::string, int> counts;
  double spent = 0;
  for (const Part& part : study.parts) {
    ++counts[name_of(part.state)];
    if (part.record) {
      spent += part.result() != nullptr ? part.result()->spent_seconds : part.record->spent();
    }
    rows.push_back({part.cell.model, part.cell.tool, name_of(part.cell.kind), name_of(part.state),
                    detail_of(part)});
  }
  Strings totals;
  for (const auto& [state, count] : counts) totals.push_back(fmt::format("{} {}", count, state));
  const auto& [holds, warnings, compared] = study.agreement;
  const std::string agreed = holds && compared > 0 ? fmt::format("the tools agree on {} compared; ",
                                                                 counted(compared, "result"))
                                                   : "";
  return fmt::format("{}{}; {}{} spent; the record is in {}\n", columns(rows), join(totals, ", "),
                     agreed, format_duration(spent), printable(study.folder.native()));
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
  return study.agreement.holds ? kAnswered : kNoneOrDifferent;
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
    if (part.record && part.record->started) job.update(encode(*part.record->started));
    if (part.record && part.result() == nullptr) job["spent_seconds"] = part.record->spent();
    if (part.record && !part.record->in_flight.empty()) {
      job["in_flight"] = in_flight_json(*part.record);
    }
    job.erase("beside");
    job.erase("type");
  }
  return {{"jobs", std::move(jobs)},
          {"compared", study.agreement.compared},
          {"warnings", study.warnings},
          {"out", study.folder.string()}};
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
  if (display.json) print_json(study_json(study));
  return exit_for(study);
}

Exit show(const std::vector<JobEstimate>& jobs, const Display& display) {
  std::vector<Strings> rows;
  Json json{{"jobs", Json::array()}};
  double hours = 0;
  bool bounded = true;
  for (const auto& [name, cells, done, worst] : jobs) {
    hours += worst.value_or(0) / 3600;
    bounded = bounded && worst;
    Strings tools;
    for (const Cell& cell : cells) {
      tools.push_back(cell.kind == Kind::search ? cell.tool
                                                : fmt::format("{} ({} x {})", cell.tool,
                                                              cell.instances.size(), cell.repeats));
    }
    const std::string time = worst ? format_duration(*worst) : "no time limit";
    rows.push_back({name, done ? "done" : time, join(tools, ", ")});
    Json& entry = json["jobs"].emplace_back(Json{{"name", name}, {"done", done}});
    if (worst) entry["worst_case_seconds"] = *worst;
  }
  if (bounded) json["worst_case_hours"] = hours;
  display.json ? print_json(json)
               : print(fmt::format("{}{}; at worst about {:.3g} hours of machine time{}\n",
                                   columns(rows), counted(rows.size(), "job"), hours,
                                   bounded ? "" : ", besides the jobs without a time limit"));
  return kAnswered;
}

}  // namespace howbig
