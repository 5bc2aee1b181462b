#include "app/opening.hpp"
#include "base/json.hpp"
#include "cli/studying.hpp"
#include "cli/terminal.hpp"
#include "order/units.hpp"
#include "study/jobs.hpp"
#include "study/study_file.hpp"

namespace howbig {
namespace {

int list_jobs(const StudyPlan& plan, const fs::path& folder, const Arguments& arguments) {
  std::vector<Strings> rows;
  Json listed = Json::array();
  double seconds = 0;
  bool bounded = true;
  for (const Job& job : jobs_of(plan, arguments.settings.list("only"))) {
    const bool done = !folder.empty() && is_done(folder, job);
    const auto worst = done ? 0 : needs_of(job).seconds;
    seconds += worst.value_or(0);
    bounded = bounded && worst;
    Strings tools;
    for (const Cell* cell : job.cells) {
      tools.push_back(cell->kind == kSearch ? cell->tool
                                            : fmt::format("{} ({} x {})", cell->tool,
                                                          cell->instances.size(), cell->repeats));
    }
    rows.push_back({job.name, done ? "done" : (worst ? format_duration(*worst) : "no time limit"),
                    join(tools, ", ")});
    Json& entry = listed.emplace_back(Json{{"name", job.name}, {"done", done}});
    if (worst) entry["worst_case_seconds"] = *worst;
  }
  if (arguments.json()) {
    Json object{{"jobs", listed}};
    if (bounded) object["worst_case_hours"] = seconds / 3600;
    print(dump(object) + "\n");
  } else {
    print(fmt::format("{}{}; at worst about {:.3g} hours of machine time{}\n", columns(rows),
                      counted(rows.size(), "job"), seconds / 3600,
                      bounded ? "" : ", besides the jobs without a time limit"));
  }
  return 0;
}

int study(const Arguments& arguments) {
  arguments.expect_operands({"the study file"});
  const fs::path file = arguments.operands.front();
  StudyPlan plan = read_study_file(file);
  const fs::path folder = arguments.settings.one("out").value_or("");
  // An unchanged file goes on as it was read then, even if that was by another release.
  auto recorded = folder.empty() ? std::nullopt : read_study(folder);
  if (recorded && recorded->file == plan.file && recorded->text == plan.text)
    plan = std::move(*recorded);
  if (arguments.settings.has("dry-run")) return list_jobs(plan, folder, arguments);
  if (arguments.settings.has("resume") && folder.empty()) {
    refuse("--resume needs --out, to know which record to go on with");
  }
  return conduct_study(plan, folder.empty() ? fresh_folder(file.stem()) : folder, arguments);
}

}  // namespace

Command study_command() {
  std::vector<Option> own = queue_options();
  own.insert(own.end(),
             {{"study", "out", "DIR", "the record's folder; finished jobs in it are kept"},
              {"study", "resume", "", "insist on --out, which is always resumed"},
              {"study", "dry-run", "", "list the jobs and their worst-case time"}});
  return {"study",
          "run the searches and instances of a study file",
          {"FILE [OPTIONS]"},
          {"howbig study paper.toml --out night", "howbig study paper.toml --out night --slurm",
           "howbig study paper.toml --out night --print-jobs | parallel -j1 -S node1,node2"},
          options_for({}, own),
          study};
}

}  // namespace howbig
