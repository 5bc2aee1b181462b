// Follows a record as it is written, reading only the journals that have changed.
#pragma once

#include "app/queue_watch.hpp"
#include "study/collection.hpp"
#include "study/slurm_queue.hpp"

namespace howbig {

/// How one search, or one tool's instances of a model, stands.
struct JobLine {
  std::string state{};  ///< As state_in_words() has it, or "pending" in Slurm's queue.
  bool is_running = false;
  std::string detail{};
  Strings warnings{};
  std::string node{};
  int probes = 0;
  double spent_seconds = 0;
  std::optional<double> worst_seconds{};
  std::optional<double> time_limit{};
  std::vector<Started> in_flight{};
  std::int64_t revision = 0;  ///< When it last changed.
};

class RecordMonitor {
 public:
  explicit RecordMonitor(fs::path folder) : folder_(std::move(folder)) {}

  /// Throws UserError if the record cannot be read.
  void refresh(QueueWatch& queue);

  const fs::path& folder() const { return folder_; }
  /// A single search has a plan of one cell without a name, and an empty folder one of none.
  const StudyPlan& plan() const { return plan_; }
  bool is_study() const { return is_study_; }
  /// One for each cell.
  const std::vector<JobLine>& lines() const { return lines_; }
  /// Whether any process is at work on it, or any of its jobs is with Slurm.
  bool is_active() const { return is_active_; }
  /// Whether Slurm has yet to say what became of the latest change to its jobs.
  bool awaits_slurm() const { return awaits_slurm_; }
  /// Why Slurm could not be asked, if it could not. The lines keep what it last said.
  const std::string& slurm_trouble() const { return slurm_trouble_; }
  /// When its latest run was started; empty if there is none.
  const std::string& changed_at() const { return changed_at_; }
  /// These only grow, and no two monitors share one.
  std::int64_t revision() const { return revision_; }
  std::int64_t plan_revision() const { return plan_revision_; }

  /// Those of one tool on one model, whole.
  Collection read_series(const std::string& tool, const std::string& model) const;
  Part read_job(const std::string& name) const;

 private:
  struct Followed {
    fs::path journal;
    std::optional<Stamp> stamp{};
    JobState state = JobState::queued;
    bool is_finished = false;  // And would not be run again.
    std::string in_queue{};    // What its line says of its place in Slurm's queue.

    bool has_ended() const {
      return in_queue.empty() && (state == JobState::done || state == JobState::error);
    }
    bool is_under_way() const { return state == JobState::running || !in_queue.empty(); }
  };

  void read_plan();
  bool has_changed(std::size_t place) const;
  void read_line(std::size_t place);
  void consult(QueueWatch& queue);
  Part read(const Cell& cell, Depth depth) const;

  fs::path folder_;
  StudyPlan plan_;
  bool is_study_ = false;
  bool is_active_ = false;
  std::string changed_at_;
  std::optional<Stamp> plan_stamp_;
  std::vector<JobLine> lines_;
  std::vector<Followed> followed_;
  Stamp queue_stamp_{};
  double stirred_at_ = 0;  // When something last happened that changes Slurm's queue.
  double listed_at_ = 0;
  QueuedJobs queued_;
  bool awaits_slurm_ = false;
  std::string slurm_trouble_;
  std::int64_t revision_ = 0;
  std::int64_t plan_revision_ = 0;
};

}  // namespace howbig
