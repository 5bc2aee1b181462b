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
  void explain(double bytes) { unexplained_ -= bytes; }
  bool could_have_filled(double bytes) const { return bytes <= unexplained_; }

  /// All the bytes that the tree has written to anything but a disk.
  double written() const { return most_.written - start_.written; }

 private:
  struct Counters {
    double written = 0, faulted = 0;
  };
  static Counters read_counters(const ProcessTree& tree);

  Counters start_ = read_counters({});
  Counters most_ = start_;
  double resident_ = 0;
  double latest_ = 0;       // Bytes that it can have filled in this interval.
  double unexplained_ = 0;  // With what is left of the one before.
};

}  // namespace howbig
