// Running a study's jobs, here or elsewhere.
#pragma once

#include "app/status.hpp"

namespace howbig {

struct Queueing {
  Strings only{};
  Strings redo{};
  std::optional<Size> at_once{};
  bool slurm = false;
  bool wait = false;
  bool print_jobs = false;
  bool quiet = false;  ///< Local jobs are processes of their own, and show their own progress.

  /// For where there is no study: throws UserError if any was chosen that needs one.
  void refuse_any() const;
  /// What the others mean to a single search.
  Settings as_workers() const;
};

void options(auto& each, Is<Queueing> auto& queueing) {
  using enum Group;
  each(queueing.only, form::kList.labelled("PATTERN"),
       {study, "only", "just the jobs, tools or models that match", Option::kRepeats});
  each(queueing.redo, form::kList.labelled("PATTERN"),
       {study, "redo", "set aside the jobs that match, and measure them again", Option::kRepeats});
  each(queueing.at_once, form::kCount,
       {study, "jobs", "run N of a study's jobs, or of a search's probes, at once"});
  each(queueing.slurm, form::kFlag, {study, "slurm", "run them on Slurm's nodes"});
  each(queueing.wait, form::kFlag, {study, "wait", "with --slurm: wait until they have ended"});
  each(queueing.print_jobs, form::kFlag,
       {study, "print-jobs", "print a command for each job, for any scheduler"});
}

/// A command for each job that is not done.
struct JobCommands {
  std::vector<Strings> commands;
};
/// The jobs are with Slurm, and were not waited for.
struct Submitted : StudyStanding {};
using StudyOutcome = std::variant<StudyStanding, Submitted, JobCommands>;

/// A study file as the record in `folder` has it, if it is unchanged; otherwise as it reads now.
StudyPlan plan_for(const fs::path& file, const fs::path& folder);

/// The same for an order with --vary or --files.
StudyPlan plan_for(const Request& request, const Destination& destination);

/// Nothing if the folder holds no study. One that `run` made has lost its cap on time.
std::optional<StudyPlan> plan_to_resume(const fs::path& folder);

/// Records the plan, and runs or hands out the jobs that are not done.
StudyOutcome conduct_study(StudyPlan plan, const fs::path& folder, const Queueing& queueing,
                           Observer& observer);

/// The same, from a file, and in a new folder unless the destination names one.
StudyOutcome run_study(const fs::path& file, const Destination& destination,
                       const Queueing& queueing, Observer& observer);

/// The same, for an order with --vary or --files.
StudyOutcome run_study(const Request& request, const Destination& destination, bool quiet,
                       Observer& observer);

/// Goes on with whatever the folder holds. `changes` are of a Sitting's options.
std::variant<Answer, StudyOutcome> resume(const fs::path& folder, const Settings& changes,
                                          const Queueing& queueing, Context& context);

struct JobEstimate {
  std::string name;
  std::vector<Cell> cells;
  bool done = false;
  std::optional<double> worst_seconds{};  ///< Unknown without a limit on time.
};

/// `folder` may be empty.
std::vector<JobEstimate> estimate_jobs(const StudyPlan& plan, const fs::path& folder,
                                       const Queueing& queueing);
/// The sum of the worst cases that are known.
double known_seconds_of(const std::vector<JobEstimate>& jobs);
/// Unknown if that of any is.
std::optional<double> worst_seconds_of(const std::vector<JobEstimate>& jobs);

}  // namespace howbig
