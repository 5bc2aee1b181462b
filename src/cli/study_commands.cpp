// study and job.
#include "app/job.hpp"
#include "cli/progress.hpp"
#include "cli/study_view.hpp"

namespace howbig {
namespace {

int study(const Arguments& arguments) {
  arguments.expect_operands({"the study file"});
  const fs::path file = arguments.operands.front();
  const auto destination = arguments.get<Destination>();
  const Queueing queueing = queueing_of(arguments);
  if (arguments.get<DryRun>().wanted) {
    return show(estimate_jobs(plan_for(file, destination.out), destination.out, queueing),
                arguments);
  }
  ProgressDisplay progress(arguments);
  return show(run_study(file, destination, queueing, progress), arguments);
}

struct JobManner {
  bool plain = false;
  bool is_batch = false;
};

void options(auto& each, Is<JobManner> auto& manner) {
  each(manner.is_batch, form::kFlag,
       {Group::study, "slurm", "use this Slurm job's nodes, and requeue it for more time"});
  each(manner.plain, form::kFlag, {Group::output, "plain", "no live line, even on a terminal"});
}

int job(const Arguments& arguments) {
  const Strings& operands = arguments.operands;
  if (operands.size() < 2) {
    refuse("give a study's folder and a job's name, as --print-jobs prints them");
  }
  ProgressDisplay progress(arguments, arguments.get<JobManner>().plain);
  Context context{progress};
  const auto [standing, troubles] =
      run_jobs(operands.front(), {operands.begin() + 1, operands.end()}, context,
               arguments.get<JobManner>().is_batch);
  for (const std::string& trouble : troubles) complain(trouble);
  if (arguments.json) print_json(study_json(standing));
  const Exit status = exit_for(standing);
  return status == kAnswered && !troubles.empty() ? kBroken : status;
}

}  // namespace

std::vector<Command> study_commands() {
  return {{"study",
           "run the searches and instances of a study file",
           {"FILE [OPTIONS]"},
           {"howbig study paper.toml --out night", "howbig study paper.toml --out night --slurm",
            "howbig study paper.toml --out night --print-jobs | parallel -j1 -S node1,node2"},
           options_with({}, options_of<Destination, DryRun, Queueing>()),
           study},
          {"job",
           "run one job of a study; study --print-jobs prints these",
           {"DIR NAME... [OPTIONS]"},
           {"howbig job night philosophers.new.search"},
           options_with({}, options_of<JobManner>()),
           job}};
}

}  // namespace howbig
