// The two pipes that carry a run's output, and the time that it may have lost waiting on them.
#pragma once

#include "base/clock.hpp"
#include "base/signals.hpp"
#include "probe/output.hpp"

namespace howbig {

class Outlets {
 public:
  /// Unless howbig is held up, drain() is called at least this often.
  static constexpr double kHeartbeat = 0.1;

  Outlets(Output& output, Signals& signals);

  const Pipe& pipe(std::size_t stream) const { return pipes_.at(stream); }
  /// Reads some of what is there.
  void drain();
  /// Never waits for the end of file: a process outside the tree may have been handed the pipe.
  void drain_rest();
  double lost_seconds() const { return lost_; }

 private:
  int room(std::size_t stream) const;
  int read_once(std::size_t stream);

  Output& output_;
  Signals& signals_;
  std::array<Pipe, 2> pipes_;
  std::array<bool, 2> widened_{};
  int continuations_ = signals_.continuations();
  double drained_at_ = now();
  double last_absence_ = 0;
  double lost_ = 0;
};

}  // namespace howbig
