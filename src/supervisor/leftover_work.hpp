// Tells work that the first process left to others from helpers that merely linger.
#pragma once

namespace howbig {

class LeftoverWork {
 public:
  /// From the end of the first process. Times are those of the run, and CPU time is the tree's.
  LeftoverWork(double seconds, double cpu_seconds);

  /// `active` is whether a thread runs, or waits for a CPU or a disk.
  void observe(double seconds, double cpu_seconds, bool active);
  /// The last process has ended by itself.
  void end(double seconds, double cpu_seconds);

  /// When the run ended, as far as is known. Waiting to see whether more comes is no part of it.
  double until() const { return until_; }
  bool idle() const { return idle_; }

 private:
  struct Moment {
    double seconds, cpu_seconds;
  };
  Moment last_;
  Moment window_start_;
  double active_in_window_ = 0;
  double until_;
  bool unbroken_ = true;  // Active at every look since `until_`.
  bool found_ = false;
  bool idle_ = false;
};

}  // namespace howbig
