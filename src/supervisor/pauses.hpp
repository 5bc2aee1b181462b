// Notices that a run was held up, or that the supervisor was not there to time it.
#pragma once

#include <fcntl.h>

#include "base/files.hpp"
#include "base/process_tree.hpp"
#include "supervisor/protocol.hpp"

namespace howbig {

class Pauses {
 public:
  /// The supervisor calls these as it goes, so that all of its time is accounted for.
  void launched();
  void looks_away();  ///< To sleep, or for a long reading.
  void woke(double asked_seconds);
  void saw_the_end();

  void supervisor_continued() { certain_ = true; }
  void child_stopped_or_continued() { child_stopped_ = true; }
  void observe(const ProcessTree& tree, double cpu_seconds, bool first_alive);
  /// Looks whether the tree was frozen without the supervisor. It is dear enough to do seldom.
  void check_freezer(const ProcessTree& tree);

  /// Whether something outside the tree paused the run.
  bool spoil(double run_seconds) const { return certain_ || spoils(frozen_, run_seconds); }
  bool tree_stands_still() const { return stands_still_; }
  /// Whether a process was stopped while others, which may have done it, were not.
  bool partly_stopped() const { return partly_stopped_; }
  /// For how long the run may have been over when the supervisor saw it end.
  double unwatched_seconds() const { return unwatched_at_end_; }

 private:
  struct Lap {
    double wall = 0, working = 0, queued = 0;
    double absent() const { return wall - working - queued; }
  };
  Lap clocks() const;
  Lap lap();
  double lap_awake();

  Descriptor schedstat_ = open_file("/proc/self/schedstat", O_RDONLY);
  Lap last_ = clocks();
  double launch_delay_ = 0;
  double unwatched_ = 0;
  double unwatched_at_end_ = 0;
  double stalled_ = 0;
  double frozen_ = 0;
  double tree_cpu_ = 0;
  double tree_cpu_at_check_ = 0;
  bool certain_ = false;
  bool child_stopped_ = false;
  bool was_alone_ = true;
  bool partly_stopped_ = false;
  bool stands_still_ = false;
};

}  // namespace howbig
