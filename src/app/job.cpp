#include "app/job.hpp"

#include <algorithm>
#include <list>
#include <set>

#include "app/hints.hpp"
#include "base/clock.hpp"
#include "environment/continuity.hpp"
#include "order/secrets.hpp"
#include "report/summary.hpp"
#include "slurm/commands.hpp"
#include "study/excerpts.hpp"
#include "study/revision.hpp"

namespace howbig {
namespace {

std::vector<Trial> probes_in(const fs::path& folder) {
  const auto record = read_record(folder);
  return record ? as_trials(record->probes) : std::vector<Trial>();
}

// How many values tell two variants of one tool and model apart, if they are that.
std::optional<std::size_t> values_apart(const Cell& a, const Cell& b) {
  if (a.plain_tool() != b.plain_tool() || a.plain_model() != b.plain_model()) return {};
  const Pairs theirs = b.values();
  return std::ranges::count_if(
      a.values(), [&](const auto& value) { return !std::ranges::contains(theirs, value); });
}

// The nearest variant that has been searched.
std::vector<Trial> neighbours_probes(const fs::path& study, const StudyPlan& plan,
                                     const Cell& cell) {
  std::map<std::tuple<std::size_t, std::ptrdiff_t, bool>, const Cell*> by_distance;
  for (const Cell& other : plan.cells) {
    const auto apart = other.kind == Kind::search ? values_apart(cell, other) : std::nullopt;
    if (apart > 0U) by_distance[{*apart, std::abs(&other - &cell), &other > &cell}] = &other;
  }
  for (const auto& [distance, other] : by_distance) {
    const auto record = read_record(cell_folder(study, *other));
    if (record && record->is_final() && record->result->largest) return as_trials(record->probes);
  }
  return {};
}

// From the best source that there is: an earlier record of the cell, the tool's own instances of
// the model, a neighbouring value, or the other tool that has run most.
Hints hints_for(const fs::path& study, const StudyPlan& plan, const Cell& cell,
                const Order& order) {
  if (!cell.hints_from.empty()) return {probes_in(cell.hints_from), true};
  if (parse<Course>(cell.request.settings).from) {
    return hints_of(cell.request, order.problem.budget);
  }
  // Only a curve makes another program's runs safe to use: stepping would start at its bound.
  const bool follows_curve = order.problem.strategy == Strategy::automatic;
  const auto superseded = follows_curve ? superseded_record(study, cell) : std::nullopt;
  if (auto trials = superseded ? probes_in(*superseded) : std::vector<Trial>();
      std::ranges::count(trials, Fit::fits, &Trial::fit) > 1) {
    return {std::move(trials)};
  }
  Hints hints;
  for (const Cell& other : plan.cells) {
    if (other.model != cell.model || other.name == cell.name) continue;
    std::vector<Trial> trials = probes_in(cell_folder(study, other));
    if (other.tool == cell.tool && trials.size() > 1) return {std::move(trials), true};
    if (follows_curve && trials.size() > hints.trials.size()) hints.trials = std::move(trials);
  }
  if (auto trials = follows_curve ? neighbours_probes(study, plan, cell) : std::vector<Trial>();
      !trials.empty()) {
    return {std::move(trials)};
  }
  return hints;
}

// Each record was checked against earlier ones in its turn, so one of each kinship will do.
std::vector<Record> siblings_of(const fs::path& study, const StudyPlan& plan, const Cell& cell) {
  std::map<std::pair<bool, bool>, Record> by_kinship;
  for (const Cell& other : plan.cells) {
    const std::pair kinship(other.tool == cell.tool, other.model == cell.model);
    if (other.name == cell.name || (!kinship.first && !kinship.second) ||
        by_kinship.contains(kinship)) {
      continue;
    }
    auto record = read_record(cell_folder(study, other));
    if (record && record->has_evidence()) by_kinship[kinship] = std::move(*record);
  }
  std::vector<Record> siblings;
  siblings.reserve(by_kinship.size());
  for (auto& [kinship, record] : by_kinship) siblings.push_back(std::move(record));
  return siblings;
}

class Worker {
 public:
  Worker(const fs::path& study, const StudyPlan& plan, Context& context, bool is_batch)
      : study_(study), plan_(plan), context_(context), is_batch_(is_batch) {}

  Strings run(const Job& job) {
    for (const Cell* cell : job.cells) attempt(*cell, [&] { open(*cell); });
    if (job.cells.front()->kind == Kind::instances) {
      interleave();
    } else {
      for (Active& active : active_) {
        attempt(*active.cell, [&] { report(*active.cell, active.session.drive()); });
      }
    }
    return troubles_;
  }

 private:
  struct Active {
    const Cell* cell;
    Session session;
    bool stopped = false;
    std::string missing{};  // A file.
  };

  template <class Work>
  bool attempt(const Cell& cell, Work work) {
    try {
      work();
      return true;
    } catch (const UserError& error) {
      troubles_.push_back(fmt::format("{}: {}", cell.name, error.what()));
      note(cell, {redact(error.what())});
      return false;
    }
  }

  void note(const Cell& cell, const Setback& setback) try {
    const fs::path folder = cell_folder(study_, cell);
    if (read_job(folder, Depth::ends).setback == setback.message) return;
    const auto active = std::ranges::find(active_, &cell, &Active::cell);
    active != active_.end() ? active->session.note(setback) : Journal(folder).append(setback);
  } catch (const UserError&) {
    return;  // Another howbig has the job, or its journal is the trouble, which has been told.
  }

  void open(const Cell& cell) {
    // Finished work stands whatever machine it was done on.
    const auto record = read_record(cell_folder(study_, cell));
    const bool is_done = record && is_complete(cell, *record);
    const std::vector<int> failures = record ? failures_to_retry(*record) : std::vector<int>();
    if (is_done) check_same_order(*record, parse_order_here(cell.request));
    if (is_done && failures.empty()) return report(cell, *record->result);
    Opening opening = opening_of(study_, plan_, cell);
    opening.order.workers.slurm = is_batch_ && opening.order.workers.jobs > 1;
    try {
      active_.push_back({&cell, open_session(std::move(opening), context_)});
    } catch (const UserError& error) {
      if (!is_done) throw;
      context_.observer.noted(fmt::format("{} is not tried again: {}", cell.name, error.what()));
      return report(cell, *record->result);
    }
    if (!failures.empty()) active_.back().session.retry(failures);
  }

  void report(const Cell& cell, const Result& result) {
    const auto trouble = [&](const auto* held) {
      if (held != nullptr) {
        troubles_.push_back(fmt::format("{}: {}: {}", cell.name, held->kName, held->reason));
      }
    };
    trouble(result.as<verdict::Failed>());
    trouble(result.as<verdict::Unfinished>());
  }

  // Round by round and size by size, with the tools' turns rotated each round, so that a slow
  // hour on the machine falls on all of them alike.
  void interleave() {
    std::vector<Active*> turns;
    std::set<Subject> subjects;
    int rounds = 0;
    for (Active& active : active_) {
      turns.push_back(&active);
      for (Subject& subject : subjects_of(*active.cell)) subjects.insert(std::move(subject));
      rounds = std::max(rounds, active.cell->repeats);
    }
    for (int round = 1; round <= rounds; ++round) {
      for (const Subject& subject : subjects) {
        for (int turn = 1; Active* active : turns) {
          const std::string reason = fmt::format("repeat {}, turn {}", round, turn++);
          if (!attempt(*active->cell, [&] { take_turn(*active, subject, round, reason); })) {
            active->stopped = true;
          }
        }
      }
      std::ranges::rotate(turns, turns.begin() + 1);
    }
    for (Active& active : active_) {
      if (!active.stopped) attempt(*active.cell, [&] { conclude(active, {}); });
    }
  }

  void take_turn(Active& active, const Subject& subject, int round, const std::string& reason) {
    if (active.stopped ||
        !std::ranges::binary_search(instances_left(*active.cell, active.session.record(), round),
                                    subject)) {
      return;
    }
    if (!subject.file.empty() &&
        !is_file(fs::path(active.cell->request.directory) / subject.file)) {
      active.missing = subject.file;
      return;
    }
    const Decision decision{.next = subject.n, .run = {{subject.n, reason}}};
    if (const auto obstacle = active.session.measure(decision, subject.file)) {
      conclude(active, obstacle);
    }
  }

  void conclude(Active& active, const std::optional<Obstacle>& obstacle) {
    const Record& record = active.session.record();
    Result result{{}, tally(record), verdict::Done{}};
    result.skipped = skipped_instances(*active.cell, record);
    const auto failure = std::ranges::find_if(record.probes, [&](const Probe& probe) {
      return probe.outcome == Outcome::failed && active.cell->asks_for(probe);
    });
    if (failure != record.probes.end()) {
      const std::string file = failure->file.empty() ? "" : failure->file + ": ";
      result.verdict = verdict::Failed{failure->n, file + failure_text(*failure)};
    }
    if (!active.missing.empty()) {
      result.verdict = verdict::Unfinished{
          active.missing + " does not exist; put it back, or leave it out of the study"};
    }
    if (obstacle) result.verdict = verdict::Unfinished{obstacle->text};
    active.stopped = true;
    report(*active.cell, active.session.conclude(result));
  }

  const fs::path& study_;
  const StudyPlan& plan_;
  Context& context_;
  bool is_batch_;
  std::list<Active> active_;
  Strings troubles_;
};

}  // namespace

Opening opening_of(const fs::path& study, const StudyPlan& plan, const Cell& cell) {
  const fs::path folder = cell_folder(study, cell);
  Opening opening{parse_order_here(cell.request),
                  {.kind = cell.kind, .tool = cell.tool, .model = cell.model},
                  {folder, true},
                  siblings_of(study, plan, cell),
                  study / "turns.lock"};
  if (cell.kind == Kind::search && !read_record(folder, Depth::ends)) {
    hints_for(study, plan, cell, opening.order).lend_to(opening.order.problem);
  }
  return opening;
}

JobOutcome run_jobs(const fs::path& study, const Strings& names, Context& context, bool is_batch) {
  const auto plan = read_study_for(study, names);
  if (!plan) {
    refuse("there is no study in {}; is the folder shared with this machine?", study.string());
  }
  const std::vector<Job> jobs = jobs_of(*plan, names);
  if (jobs.empty()) refuse("the study has no job {}", names.front());
  if (is_batch) context.term.ends_at = now() + seconds_left_in_job().value_or(HUGE_VAL);
  Strings troubles;
  for (const Job& job : jobs) {
    std::ranges::move(Worker(study, *plan, context, is_batch).run(job),
                      std::back_inserter(troubles));
  }
  if (context.term.ran_out) {
    context.observer.noted("Too little time is left for another probe, so the job requeues itself");
    if (const auto complaint = requeue_own_job()) troubles.push_back(*complaint);
  }
  return {standing_of(study, cells_of(jobs)), std::move(troubles)};
}

}  // namespace howbig
