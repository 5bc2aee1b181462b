// run, resume, forecast and next.
#include <unistd.h>

#include "cli/progress.hpp"
#include "cli/search_view.hpp"
#include "cli/study_view.hpp"

namespace howbig {
namespace {

int start(const Arguments& arguments, Kind kind) {
  arguments.expect_operands({});
  const auto destination = arguments.get<Destination>();
  const bool is_fanned = kind == Kind::search && (arguments.settings.contains("vary") ||
                                                  arguments.settings.contains("files"));
  if (is_fanned && arguments.get<DryRun>().wanted) {
    return show(estimate_jobs(plan_for(arguments.request(), destination), destination.out, {}),
                arguments);
  }
  if (arguments.get<DryRun>().wanted) {
    return show(preview(arguments.request(), kind, destination), destination.out, arguments);
  }
  ProgressDisplay progress(arguments);
  if (is_fanned) {
    return show(run_study(arguments.request(), destination, arguments.quiet, progress), arguments);
  }
  Context context{progress};
  return show(search(arguments.request(), kind, destination, context), arguments);
}

int resume(const Arguments& arguments) {
  arguments.expect_operands({"the record's folder"});
  ProgressDisplay progress(arguments);
  Context context{progress};
  return std::visit(
      [&](const auto& outcome) { return show(outcome, arguments); },
      resume(arguments.operands.front(), changes_of(arguments), queueing_of(arguments), context));
}

fs::path table_operand(const Arguments& arguments) {
  arguments.expect_operands({"the table (a file, or - for standard input)"});
  if (arguments.operands.front() == "-" && ::isatty(STDIN_FILENO) == 1) {
    say("Reading the table from the terminal; end it with Ctrl-D.\n");
  }
  return arguments.operands.front();
}

int forecast(const Arguments& arguments) {
  const auto selection = arguments.get<Selection>();
  if (arguments.command.empty() && arguments.operands.size() == 1) {
    for (const Option& option : options_of<Destination, Criteria, Setup, Workers, Fan>()) {
      if (!arguments.settings.contains(option.name)) continue;
      refuse_option(option.name, "it is for a command, and a table runs none; leave it out");
    }
    const Problem problem = table_problem(arguments.request(), selection);
    return show(forecast_each(table_operand(arguments), selection, problem), arguments);
  }
  selection.refuse_any();
  return start(arguments, Kind::forecast);
}

int next(const Arguments& arguments) {
  const fs::path table = table_operand(arguments);
  const auto selection = arguments.get<Selection>();
  std::optional<int> workers;
  if (arguments.settings.contains("jobs")) workers = arguments.get<Workers>().jobs;
  const Problem problem = table_problem(arguments.request(), selection);
  return show(next_size(table, selection, problem, workers), arguments);
}

}  // namespace

std::vector<Command> search_commands() {
  return {{"run",
           "find and prove the largest size that fits a budget",
           {"BUDGET [OPTIONS] -- COMMAND..."},
           {"n=$(howbig run --time 60s --memory 4GiB -- ./model --philosophers {n})",
            "howbig run --time 8h --ok-exit 10,20 --out night --resume -- minisat php-{n:03}.cnf",
            "howbig run --time 1h --jobs 4 --slurm -- ./model {n}",
            "howbig run --memory 16GiB --vary k=1,2,4,8 -- ./model {n} {k}",
            "howbig run --time 60s --chance 50% -- ./solver --size {n} --seed {seed}",
            "howbig run --time 1m --cwd {dir} --prepare \"cc -DN={n} $PWD/m.c\" -- ./a.out",
            "howbig run --gpu 0 --gpu-memory 95% --multiple-of 8 -- python train.py --batch {n}"},
           options_with({"*"}, options_of<Destination, DryRun>()),
           [](const Arguments& arguments) { return start(arguments, Kind::search); },
           true},
          {"resume",
           "go on with a search or a study from its record",
           {"DIR [OPTIONS]"},
           {"howbig resume night", "howbig resume night --spend 12h"},
           options_with({}, options_of<Sitting, Queueing>()),
           resume},
          {"forecast",
           "estimate the bound for a budget far beyond what is spent",
           {"BUDGET --spend DURATION [OPTIONS] -- COMMAND...", "BUDGET [OPTIONS] TABLE"},
           {"howbig forecast --time 24h --spend 2m -- ./model {n}",
            "howbig forecast --memory 512GiB my-timings.csv"},
           options_with({"*"}, options_of<Destination, DryRun, Selection>()),
           forecast,
           true},
          {"next",
           "say which size to run next, from your own table of runs",
           {"BUDGET [OPTIONS] TABLE"},
           {"howbig next --time 1h my-timings.csv",
            "howbig next --time 1h --column size=seq_len --where method=fast timings.csv",
            "howbig next --time 10s --json - < hyperfine-export.json"},
           options_with({"jobs"}, options_of<Budget, Course, Selection>()),
           next}};
}

}  // namespace howbig
