// An open record and the means to add probes to it: plan, probe, record.
#pragma once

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
    Snapshot snapshot;
    std::unique_ptr<Runner> runner;
    Order order;
    fs::path lock_file{};  ///< In a study: where jobs that write the same files take turns.
  };

  Session(Parts parts, Observer& observer);

  const Record& record() const { return parts_.record; }

  /// Takes a search or a forecast from wherever its record stands to its result.
  Result drive();
  /// Runs `decision.next` until a probe counts as evidence. If none can, returns why.
  std::optional<Obstacle> measure(const Decision& decision);
  Result conclude(Result result);
  void note(const Setback& setback) { parts_.journal.append(setback); }

 private:
  std::optional<double> seconds_left() const;
  void heed_signal() const;
  Descriptor wait_for_turn() const;
  const Probe& run_once(const Decision& decision);
  Result search(const Problem& problem);
  Result forecast(const Problem& problem);

  Parts parts_;
  Observer& observer_;
  SteadyFiles files_;
  double spent_;
};

}  // namespace howbig
