// An open record and the means to add probes to it: plan, probe, record.
#pragma once

#include "app/company.hpp"
#include "app/context.hpp"
#include "environment/steady_files.hpp"
#include "record/journal.hpp"

namespace howbig {

/// Why a size could not be measured.
struct Obstacle {
  Rule rule;
  std::string text;
};

/// Its work throws Stopped when a signal asks for that.
class Session {
 public:
  struct Parts {
    Journal journal;
    Record record;
    Snapshot snapshot;  ///< Of this machine, or else of the first node.
    std::unique_ptr<Runner> runner;
    Order order;
    fs::path lock_file{};  ///< In a study: where jobs that write the same files take turns.
  };

  Session(Parts parts, Context& context);

  const Record& record() const { return parts_.record; }

  /// Takes a search or a forecast from wherever its record stands to its result.
  Result drive();
  /// Runs the decision's only size until a probe counts as evidence. If none can, returns why.
  std::optional<Obstacle> measure(const Decision& decision, const std::string& file = {});
  /// Runs a size of the user's choice. The record gets a result if it then holds one.
  Result run_by_hand(Size n);
  Result conclude(Result result);
  /// Takes back the outcomes of these failed probes.
  void retry(std::vector<int> indices);
  void note(const Setback& setback) { parts_.journal.append(setback); }

 private:
  struct Flight {
    Errand errand;
    Started started;
    Scalars conditions;
    std::optional<double> allowance;  // Its part of what is left to spend.
    Descriptor turn;
    std::optional<double> began{};  // The target, by now().
    std::set<Size> beside{};        // The sizes that have been in flight with it.
    bool needless = false;
    std::string seed{};
  };

  Result search(const Problem& problem);
  Result survey(const Problem& problem);  // A search with a chance.
  Result forecast(const Problem& problem);
  Result conclude_if_final(const std::optional<Result>& earlier);
  Decision plan(const Problem& problem, const Team& team);
  Result wind_up(const Problem& problem, const Decision& decision,
                 const std::optional<Obstacle>& obstacle);
  int runs_to_plan_at_once() const;
  std::optional<Obstacle> measure_each(const Decision& decision);
  Team team();
  int workers();

  /// Runs just what the decision asks for, until one of those probes has ended.
  std::optional<Obstacle> pursue(const Decision& decision, const std::string& file = {});
  /// Cancels all but these, and returns those of them that are not in flight.
  std::vector<Errand> keep_only(std::vector<Errand> errands);
  void abandon_all();
  std::optional<Obstacle> hindrance();
  std::optional<Descriptor> take_turn();
  std::string unused_seed(Size n) const;
  std::vector<Errand> owed_runs() const;
  void launch(const Errand& errand, const std::string& file, const Decision& decision,
              Descriptor turn, int idle);
  void announce(Flight& flight);
  void follow(const Progress& progress);
  const Probe& land();
  std::optional<Obstacle> obstacle_in(const Probe& probe);

  void keep(const Snapshot& snapshot);
  void clear_scratch(int index) const;
  std::optional<double> seconds_left() const;
  void heed_signal();

  Parts parts_;
  Observer& observer_;
  Term& term_;
  SteadyFiles files_;
  Company company_;
  double spent_;
  int last_index_ = 0;
  std::map<int, Flight> flights_;
  std::map<Size, int> interruptions_;  // Of each size, in a row.
  bool one_by_one_ = false;
  bool has_warned_of_contest_ = false;
};

}  // namespace howbig
