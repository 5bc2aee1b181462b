#include "app/study.hpp"

#include <algorithm>

#include "app/outputs.hpp"
#include "order/secrets.hpp"
#include "probe/preflight.hpp"
#include "study/dealing.hpp"
#include "study/excerpts.hpp"
#include "study/local_queue.hpp"
#include "study/revision.hpp"
#include "study/slurm.hpp"
#include "study/study_file.hpp"

namespace howbig {
namespace {

// Jobs that are under way go on with as many CPUs as they had.
std::optional<Size> earlier_at_once(const fs::path& folder, const std::vector<Job>& open,
                                    const Revision& revision) {
  const auto earlier = read_study(folder);
  if (!earlier || !earlier->at_once) return {};
  const auto is_under_way = [](const Part& part) {
    return part.record && part.record->has_evidence() && part.state != JobState::done;
  };
  const bool applies = open.empty() || revision.continues_any() ||
                       std::ranges::any_of(read_parts(folder, cells_of(open)), is_under_way);
  return applies ? earlier->at_once : std::nullopt;
}

void submit(const StudyPlan& plan, const fs::path& folder, const std::vector<Job>& jobs, bool wait,
            Observer& observer) {
  Slurm slurm(folder, plan.slurm, [&](const std::string& text) { observer.warned(text); });
  for (const Job& job : jobs) {
    slurm.options_for(job);  // So that none is submitted if one cannot be.
  }
  const auto queued = slurm.queued();
  for (const Job& job : jobs) {
    const std::string id = queued.contains(job.name) ? "" : slurm.submit(job);
    observer.noted(job.name + (id.empty() ? ": already in the queue" : ": Slurm job " + id));
  }
  if (wait) slurm.wait_until_none_is_queued();
}

// They would be measured here, perhaps on a login node, and then start there for nothing.
void refuse_if_with_slurm(const StudyPlan& plan, const fs::path& folder,
                          const std::vector<Job>& jobs) {
  if (jobs.empty() || !is_folder(slurm_folder(folder)) || !find_program("squeue")) return;
  const QueuedJobs queued = jobs_listed(list_queue(with_environment(plan.slurm)).out, folder);
  for (const Job& job : jobs) {
    const auto found = queued.find(job.name);
    if (found == queued.end() || found->second.state == "COMPLETING") continue;
    refuse("{} is Slurm's job {}; add --slurm to leave it there, or first run: howbig stop {}",
           job.name, found->second.id, shell_quote(folder.native()));
  }
}

std::vector<Job> chosen_jobs(const StudyPlan& plan, const Queueing& queueing) {
  if (std::ranges::count(
          std::array{queueing.at_once.has_value(), queueing.slurm, queueing.print_jobs}, true) >
      1) {
    refuse("give only one of --jobs, --slurm and --print-jobs");
  }
  std::vector<Job> jobs = jobs_of(plan, queueing.only);
  if (jobs.empty()) {
    refuse_option("only", "it matches no job, tool or model; --dry-run lists the jobs");
  }
  return jobs;
}

}  // namespace

void Queueing::refuse_any() const {
  for (const auto& [given, option] : {std::pair{!only.empty(), "only"},
                                      {!redo.empty(), "redo"},
                                      {wait, "wait"},
                                      {print_jobs, "print-jobs"}}) {
    if (given) {
      refuse_option(option, "it is for a study, and this is a single search; leave it out");
    }
  }
}

Settings Queueing::as_workers() const {
  Settings settings;
  if (at_once) settings["jobs"] = {std::to_string(*at_once)};
  if (slurm) settings["slurm"] = {""};
  return settings;
}

// An unchanged file goes on as it was read then, even if that was by another release.
StudyPlan plan_for(const fs::path& file, const fs::path& folder) {
  const std::string text = read_user_text(file, kMostStudyMebibytes);
  StudyPlan plan = parse_study(text, file);
  plan.report = report_settings(text, file);
  auto recorded = folder.empty() ? std::nullopt : read_study(folder);
  const bool has_files =
      std::ranges::any_of(plan.cells, [](const Cell& cell) { return !cell.files.empty(); });
  if (recorded && recorded->file == plan.file && recorded->text == plan.text && !has_files) {
    return *recorded;
  }
  plan.cells = deal_files(std::move(plan.cells), recorded ? recorded->cells : std::vector<Cell>());
  return plan;
}

StudyPlan plan_for(const Request& request, const Destination& destination) {
  destination.check();
  const auto recorded = destination.out.empty() ? std::nullopt : read_study(destination.out);
  if (recorded && (!destination.resume || !recorded->file.empty())) {
    refuse("{} already holds a record; {}choose another --out", destination.out.string(),
           recorded->file.empty() ? "add --resume to go on with it, or " : "");
  }
  Request each = request;
  each.settings.erase("slurm");
  StudyPlan plan = study_of(each, recorded ? recorded->cells : std::vector<Cell>());
  for (const Cell& cell : plan.cells) check_launchable(parse_order(reveal(cell.request)));
  plan.cells = deal_files(std::move(plan.cells), recorded ? recorded->cells : std::vector<Cell>());
  return plan;
}

std::optional<StudyPlan> plan_to_resume(const fs::path& folder) {
  auto plan = read_study(folder);
  if (!plan || !plan->file.empty()) return plan;
  for (Cell& cell : plan->cells) cell.request = without_cap({.request = cell.request});
  return plan;
}

StudyOutcome conduct_study(StudyPlan plan, const fs::path& folder, const Queueing& queueing,
                           Observer& observer) {
  const bool local = !queueing.slurm && !queueing.print_jobs;
  std::vector<Job> jobs = chosen_jobs(plan, queueing);
  const std::vector<Cell> chosen = cells_of(jobs);
  const Revision revision(folder, plan, queueing.only, queueing.redo);
  std::erase_if(jobs, [&](const Job& job) { return revision.leaves_done(job); });
  if (local) refuse_if_with_slurm(plan, folder, jobs);
  plan.at_once =
      queueing.at_once || !local ? queueing.at_once : earlier_at_once(folder, jobs, revision);
  const auto slots =
      share_machine(local ? jobs : std::vector<Job>(),
                    static_cast<std::size_t>(std::min<Size>(plan.at_once.value_or(1), 1 << 20)));

  Journal journal(folder);
  const auto recorded = read_study(folder);
  if (!recorded && read_record(folder, Depth::ends)) {
    refuse("{} holds a single search; choose another --out", folder.string());
  }
  if (!recorded || encode(*recorded) != encode(plan)) journal.append(plan);
  const Strings voided = revision.apply();
  for (const std::string& note : voided) observer.noted(note);
  if (recorded && !voided.empty()) remove_outputs(folder, parse<Outputs>(recorded->report));
  write_excerpts(folder, plan, jobs);
  if (const auto text = local && slots.size() == 1 ? std::nullopt : shared_writes_text(jobs)) {
    observer.warned(*text);
  }

  if (queueing.print_jobs) {
    JobCommands printed;
    for (const Job& job : jobs) printed.commands.push_back(job_command(folder, job));
    return printed;
  }
  if (local) {
    const Strings shared_terminal = slots.size() > 1 ? Strings{"--plain"} : Strings();
    run_queue(folder, jobs, slots, queueing.quiet ? Strings{"--quiet"} : shared_terminal);
  } else {
    submit(plan, folder, jobs, queueing.wait, observer);
    if (!queueing.wait) return Submitted{standing_of(folder, chosen)};
  }
  write_outputs(folder, parse<Outputs>(plan.report), observer);
  StudyStanding standing = standing_of(folder, chosen);
  standing.is_of_a_command = plan.file.empty();
  return standing;
}

StudyOutcome run_study(const fs::path& file, const Destination& destination,
                       const Queueing& queueing, Observer& observer) {
  const StudyPlan plan = plan_for(file, destination.out);
  destination.check();
  chosen_jobs(plan, queueing);  // So that a refusal leaves no new folder.
  return conduct_study(plan, destination.folder(file.stem()), queueing, observer);
}

// Searches have --jobs for their probes, as ever, and files for themselves.
StudyOutcome run_study(const Request& request, const Destination& destination, bool quiet,
                       Observer& observer) {
  const StudyPlan plan = plan_for(request, destination);
  const auto [jobs, slurm] = parse<Workers>(request.settings);
  Queueing queueing{.slurm = slurm, .wait = slurm, .quiet = quiet};
  if (request.settings.contains("files") && jobs > 1 && !slurm) queueing.at_once = jobs;
  return conduct_study(plan, destination.folder(plan.cells.front().tool), queueing, observer);
}

std::variant<Answer, StudyOutcome> resume(const fs::path& folder, const Settings& changes,
                                          const Queueing& queueing, Context& context) {
  auto plan = plan_to_resume(folder);
  if (!plan) {
    const Record record = require_record(folder);
    queueing.refuse_any();
    Settings all = changes;
    all.merge(queueing.as_workers());
    return resume_search(record, all, context);
  }
  for (const Cell& cell : plan->cells) {
    if (!cell.files.empty() && changes.contains("spend")) {
      refuse_option("spend", "every file is run; leave it out");
    }
  }
  for (const auto& [name, values] : changes) {
    if (!plan->file.empty()) refuse_option(name, "for a study, it is set in its file");
    for (Cell& cell : plan->cells) cell.request.settings[name] = values;
  }
  return conduct_study(*plan, folder, queueing, context.observer);
}

std::vector<JobEstimate> estimate_jobs(const StudyPlan& plan, const fs::path& folder,
                                       const Queueing& queueing) {
  const std::vector<Job> jobs = jobs_of(plan, queueing.only);
  const auto revision = folder.empty()
                            ? std::nullopt
                            : std::optional(Revision(folder, plan, queueing.only, queueing.redo));
  std::vector<JobEstimate> estimates;
  for (const Job& job : jobs) {
    const bool done = revision && revision->leaves_done(job);
    estimates.push_back({job.name, cells_of({job}), done, done ? 0 : needs_of(job).seconds});
  }
  return estimates;
}

double known_seconds_of(const std::vector<JobEstimate>& jobs) {
  double seconds = 0;
  for (const JobEstimate& job : jobs) seconds += job.worst_seconds.value_or(0);
  return seconds;
}

std::optional<double> worst_seconds_of(const std::vector<JobEstimate>& jobs) {
  const auto is_unknown = [](const JobEstimate& job) { return !job.worst_seconds; };
  return std::ranges::any_of(jobs, is_unknown) ? std::nullopt
                                               : std::optional(known_seconds_of(jobs));
}

}  // namespace howbig
