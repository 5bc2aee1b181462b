// An open record and the means to add probes to it.
#pragma once

#include <memory>
#include <optional>

#include "environment/steady_files.hpp"
#include "probe/runner.hpp"
#include "record/journal.hpp"

namespace howbig {

/// Is told what happens, to show it.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void opened(const Record& /*record*/) {}
  virtual void starting(const Record& /*record*/, const Decision& /*decision*/) {}
  virtual void progressed(const Progress& /*progress*/) {}
  virtual void finished(const Record& /*record*/) {}
};

/// Thrown when a signal asks howbig to stop, once the record is complete.
struct Stopped {
  int signal;
};

class Session {
 public:
  struct Parts {
    Journal journal;
    Record record;
    Snapshot snapshot;
    std::unique_ptr<Runner> runner;
    Order order;
    fs::path lock_file{};  ///< In a study: where jobs that write the same files take turns.
    int cpu = 0;           ///< The one whose frequency is recorded.
  };

  Session(Parts parts, Observer& observer);

  const Record& record() const { return parts_.record; }
  std::optional<double> seconds_left() const;

  /// Runs `decision.next` until a probe counts as evidence. If none can, returns why.
  std::optional<std::string> measure(const Decision& decision);
  Result conclude(Result result);
  void note(const Setback& setback);

 private:
  void heed_signal() const;
  Descriptor wait_for_turn() const;
  const Probe& run_once(const Decision& decision);

  Parts parts_;
  Observer& observer_;
  SteadyFiles files_;
  double spent_;
};

}  // namespace howbig
