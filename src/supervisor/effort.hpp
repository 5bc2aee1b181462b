// The kernel does not record who wrote a file. It does count what each process wrote, and the pages
// that it touched, which tells whether the tree can have made a file that it was never seen to
// hold.
#pragma once

#include "base/process_tree.hpp"

namespace howbig {

/// Made before the target starts.
class Effort {
 public:
  /// Begins an interval. What was left unexplained before the previous one is forgotten.
  void update(const ProcessTree& tree);
  /// Takes out the effort of filling so many bytes of a file that is known to be the tree's.
  void explain(double bytes);
  bool could_have_filled(double bytes) const;
  /// fallocate neither writes nor faults, and costs only a little CPU time.
  bool could_have_allocated(double bytes) const;

  /// All the bytes that the tree has written to anything but a disk.
  double written() const { return most_.written - start_.written; }

 private:
  struct Counters {
    double written = 0, faulted = 0, cpu_seconds = 0;
  };
  // An interval's worth of a counter, with what is left of the one before.
  struct Recent {
    double unexplained = 0, latest = 0;
    void add(double gain);
  };
  static Counters read_counters(const ProcessTree& tree);

  Counters start_ = read_counters({});
  Counters most_ = start_;
  double resident_ = 0;
  Recent filled_;
  Recent cpu_seconds_;
};

}  // namespace howbig
