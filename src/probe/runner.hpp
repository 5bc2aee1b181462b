// What a search needs of whatever runs its probes.
#pragma once

#include <functional>
#include <optional>

#include "record/probe.hpp"
#include "record/snapshot.hpp"

namespace howbig {

struct Assignment {
  int index = 0;
  Size n = 0;
  std::optional<double> seconds_left{};  ///< Of --spend.
  bool watch_writes = false;             ///< For Probe::wrote.
  std::string seed{};                    ///< These are as in a Subject.
  std::string file{};
};

struct Progress {
  int index = 0;
  bool preparing = false;
  double seconds = 0;
  double bytes = 0;
  std::string node{};  ///< If it runs on another machine.
};

/// Runs the probes of one order, any number at once.
class Runner {
 public:
  using Listener = std::function<void(const Progress&)>;

  virtual ~Runner() = default;
  /// Throws UserError if no probe can start.
  virtual void start(const Assignment& assignment) = 0;
  /// The next of the started probes to end. There must be one.
  virtual Probe wait_any(const Listener& listener) = 0;
  /// That probe ends soon, and comes from wait_any() as interrupted.
  virtual void cancel(int index) = 0;
  /// The signal with which howbig was asked to stop, if any. It cancels every probe.
  virtual std::optional<int> stop_request() = 0;
  /// That of a probe which ran on another machine, and names it.
  virtual std::optional<Snapshot> environment(const std::string& /*id*/) const { return {}; }
};

}  // namespace howbig
