#include "cli/studying.hpp"

#include <algorithm>

#include "app/session.hpp"
#include "base/clock.hpp"
#include "base/signals.hpp"
#include "cli/study_view.hpp"
#include "order/problem.hpp"
#include "order/units.hpp"
#include "record/codec.hpp"
#include "study/local_queue.hpp"
#include "study/slurm.hpp"

namespace howbig {
namespace {

std::vector<Job> open_jobs(const StudyPlan& plan, const fs::path& folder,
                           const Settings& settings) {
  std::vector<Job> jobs = jobs_of(plan, settings.list("only"));
  if (jobs.empty()) refuse("--only matches no job, tool or model; --dry-run lists the jobs");
  std::erase_if(jobs, [&](const Job& job) { return is_done(folder, job); });
  return jobs;
}

void submit(const StudyPlan& plan, const fs::path& folder, const std::vector<Job>& jobs,
            const Arguments& arguments) {
  const Slurm slurm(folder, plan.slurm);
  const auto queued = slurm.queued();
  for (const Job& job : jobs) {
    const std::string state =
        queued.contains(job.name) ? "already in the queue" : "Slurm job " + slurm.submit(job);
    if (!arguments.quiet()) say(fmt::format("{}: {}\n", job.name, state));
  }
  if (!arguments.settings.has("wait")) {
    if (!arguments.quiet()) {
      say(fmt::format("To follow it: howbig status {}\n", shell_quote(folder.native())));
    }
    return;
  }
  // The controller is asked ever more rarely, as it serves everyone.
  for (const double start = now(); !slurm.queued().empty();) {
    wait_for({}, std::clamp((now() - start) / 20, 0.5, 60.0));
  }
}

}  // namespace

std::vector<Option> queue_options() {
  return {
      {"study", "only", "PATTERN", "just the jobs, tools or models that match", Option::kRepeats},
      {"study", "jobs", "N", "run N jobs at once, each on cores of its own"},
      {"study", "slurm", "", "submit the jobs to Slurm"},
      {"study", "wait", "", "with --slurm: wait until they have ended"},
      {"study", "print-jobs", "", "print a command for each job, for any scheduler"}};
}

bool advance_study(StudyPlan plan, const fs::path& folder, const Arguments& arguments) {
  const Settings& settings = arguments.settings;
  const Strings ways{"jobs", "slurm", "print-jobs"};
  if (std::count_if(ways.begin(), ways.end(), [&](auto& way) { return settings.has(way); }) > 1) {
    refuse("give only one of --jobs, --slurm and --print-jobs");
  }
  for (const char* name : {"spend", "backstop", "keep"}) {
    if (settings.has(name)) refuse("for a study, {} is set in its file", name);
  }
  // Jobs that are under way go on with as many CPUs as they had.
  const auto earlier = read_study(folder);
  plan.at_once = parse_option(settings, "jobs", parse_size);
  const bool local = !settings.has("slurm") && !settings.has("print-jobs");
  const std::vector<Job> jobs = open_jobs(plan, folder, settings);
  const auto under_way = [&](const Job& job) { return is_under_way(folder, job); };
  if (earlier && !plan.at_once && local && std::ranges::any_of(jobs, under_way)) {
    plan.at_once = earlier->at_once;
  }
  if (earlier && jobs.empty()) plan.at_once = earlier->at_once;
  const Size at_once = local ? plan.at_once.value_or(1) : 1;
  if (at_once == 0) refuse("--jobs must be 1 or more");
  const auto slots =
      share_machine(jobs, static_cast<std::size_t>(std::min<Size>(at_once, 1 << 20)));

  Journal journal(folder);
  const auto recorded = read_study(folder);
  if (!recorded && read_record(folder, Depth::ends)) {
    refuse("{} holds a single search; choose another --out", folder.string());
  }
  if (!recorded || encode(*recorded) != encode(plan)) journal.append(plan);

  if (const auto text = local && at_once == 1 ? std::nullopt : shared_writes_text(jobs))
    warn({*text});
  if (settings.has("print-jobs")) {
    for (const Job& job : jobs) print(shell_line(job_command(folder, job)) + "\n");
    return false;
  }
  if (settings.has("slurm")) {
    submit(plan, folder, jobs, arguments);
    return settings.has("wait");
  }
  try {
    run_queue(
        folder, jobs, slots,
        arguments.quiet() ? Strings{"--quiet"} : (at_once > 1 ? Strings{"--plain"} : Strings{}));
  } catch (const Stopped& stopped) {
    complain(fmt::format("stopped by {}; to go on: howbig resume {}", signal_name(stopped.signal),
                         shell_quote(folder.native())));
    throw;
  }
  return true;
}

int study_exit_status(const Collection& parts, const Agreement& agreement) {
  bool unfinished = false;
  for (const auto& [cell, record, error] : parts) {
    if (!error.empty() || (record && record->result && record->result->status == "failed")) {
      return 3;
    }
    unfinished = unfinished || !record || !record->result || !record->result->is_final();
  }
  if (unfinished) return 4;
  return agreement.holds ? 0 : 1;
}

int conduct_study(const StudyPlan& plan, const fs::path& folder, const Arguments& arguments) {
  const bool ran = advance_study(plan, folder, arguments);
  if (!ran && (!arguments.json() || arguments.settings.has("print-jobs"))) return 0;
  const Collection parts = read_cells(folder, chosen_part(plan, arguments.settings.list("only")));
  const Agreement agreement = check_agreement(parts);
  if (!arguments.quiet() && ran) say("\n" + study_text(parts, folder, agreement));
  warn(study_warnings(parts, agreement));
  if (arguments.json()) print(study_json(parts, folder, agreement));
  return ran ? study_exit_status(parts, agreement) : 0;
}

}  // namespace howbig
