#include "app/worker.hpp"
#include "base/error.hpp"
#include "cli/progress.hpp"
#include "cli/study_view.hpp"
#include "cli/studying.hpp"

namespace howbig {
namespace {

int job(const Arguments& arguments) {
  if (arguments.operands.size() < 2) {
    refuse("give a study's folder and a job's name, as --print-jobs prints them");
  }
  const fs::path folder = arguments.operands.front();
  const auto plan = read_study(folder);
  if (!plan) {
    refuse("there is no study in {}; is the folder shared with this machine?", folder.string());
  }
  const std::vector<Job> jobs =
      jobs_of(*plan, {arguments.operands.begin() + 1, arguments.operands.end()});
  if (jobs.empty()) refuse("the study has no job {}", arguments.operands[1]);

  const bool plain = arguments.settings.has("plain") && !arguments.quiet();
  ProgressDisplay display(plain ? ProgressDisplay::Mode::lines
                                : ProgressDisplay::usual(arguments.quiet()));
  StudyPlan ran;
  bool troubled = false;
  for (const Job& each : jobs) {
    for (const std::string& trouble : run_job(folder, *plan, each, display)) {
      complain(trouble);
      troubled = true;
    }
    for (const Cell* cell : each.cells) ran.cells.push_back(*cell);
  }
  const Collection parts = read_cells(folder, ran);
  const Agreement agreement = check_agreement(parts);
  if (arguments.json()) print(study_json(parts, folder, agreement));
  const int status = study_exit_status(parts, agreement);
  return status == 0 && troubled ? 3 : status;
}

}  // namespace

Command job_command() {
  return {"job",
          "run one job of a study; study --print-jobs prints these",
          {"DIR NAME... [OPTIONS]"},
          {"howbig job night philosophers.new.search"},
          options_for({}, {{"output", "plain", "", "no live line, even on a terminal"}}),
          job};
}

}  // namespace howbig
