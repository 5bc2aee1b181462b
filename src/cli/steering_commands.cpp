// serve, and the commands by which it steers a record: probe and stop.
#include "app/by_hand.hpp"
#include "app/stop.hpp"
#include "app/study.hpp"
#include "cli/progress.hpp"
#include "cli/search_view.hpp"
#include "web/workbench.hpp"

namespace howbig {
namespace {

int workbench(const Arguments& arguments) {
  if (arguments.operands.size() > 1) refuse("give just one folder");
  const fs::path folder = arguments.operands.empty() ? "." : arguments.operands.front();
  serve_workbench(folder, arguments.get<Serving>(), [&](const std::string& address) {
    arguments.json ? print_json({{"address", address}}) : print(address + "\n");
    if (!arguments.quiet) {
      say("Open that address in a browser. Whoever has it can run commands as you.\n"
          "Ctrl-C ends the workbench, and what it has launched goes on.\n");
    }
  });
  return kAnswered;
}

int probe(const Arguments& arguments) {
  const Strings& operands = arguments.operands;
  if (operands.size() != 3) arguments.expect_operands({"the record's folder", "a size"});
  ProgressDisplay progress(arguments);
  Context context{progress};
  return show(probe_by_hand(operands.front(), operands.size() == 3 ? operands[1] : "",
                            parse_size(operands.back()), arguments.get<Workers>().slurm, context),
              arguments);
}

int stop(const Arguments& arguments) {
  arguments.expect_operands({"the record's folder"});
  const std::string& folder = arguments.operands.front();
  ProgressDisplay progress(arguments);
  const bool was_running = stop_work(folder, arguments.get<Queueing>().only, progress);
  if (arguments.json) print_json({{"stopped", was_running}, {"out", folder}});
  if (arguments.quiet) return kAnswered;
  if (!was_running) {
    say("Nothing of that was running, or queued with Slurm.\n");
  } else if (is_file(journal_path(folder))) {
    say(fmt::format("Stopped; to go on: howbig resume {}\n", shell_quote(folder)));
  } else {
    say("Stopped before it had a node, so there is no record.\n");
  }
  return kAnswered;
}

}  // namespace

std::vector<Command> steering_commands() {
  return {{"serve",
           "compose, launch and watch studies in a browser",
           {"[DIR] [OPTIONS]"},
           {"howbig serve", "howbig serve ~/paper --port 9000"},
           options_with({}, options_of<Serving>()),
           workbench},
          {"probe",
           "add a run of a size of your choice to a search's record",
           {"DIR N [OPTIONS]", "DIR JOB N [OPTIONS]"},
           {"howbig probe night 4096", "howbig probe night philosophers.new.search 21 --slurm"},
           options_with({"slurm"}, {}),
           probe},
          {"stop",
           "stop the work on a record, here or on Slurm",
           {"DIR [OPTIONS]"},
           {"howbig stop night", "howbig stop night --only old"},
           options_with({}, {*find_option(options_of<Queueing>(), "only")}),
           stop}};
}

}  // namespace howbig
