// The CPU time of a process tree.
//
// The kernel adds a child's time to the parent that waits for it, but drops that of a child which
// nobody waits for, as when SIGCHLD is ignored. So each process is owed what its children were last
// seen to have used, and counts for that if the kernel gives it less.
#pragma once

#include <algorithm>
#include <map>

#include "base/files.hpp"
#include "base/process_tree.hpp"

namespace howbig {

class CpuMeter {
 public:
  /// Made before the target starts. If `budgeted`, and this process `will_launch` it, it also asks
  /// the kernel for a counter that every descendant inherits, which misses no child but is not
  /// allowed everywhere.
  CpuMeter(bool budgeted, bool will_launch);

  void sample(const ProcessTree& tree);
  void reaped(pid_t pid, double cpu_seconds);

  double seconds() const { return seconds_; }
  /// Whether the reading rests on seeing each child shortly before it ends.
  bool needs_close_watch() const { return budgeted_ && drops_children_ && !counter_; }
  /// When a process last came or went.
  double changed_at() const { return changed_at_; }

 private:
  struct Account {
    pid_t parent = 0;
    double born = 0;
    std::size_t place = 0;  // In the tree, so after its parent's.
    double own = 0, waited = 0, owed = 0;
    bool reaped_here = false;
    double total() const { return own + std::max(waited, owed); }
  };
  void close_accounts(const ProcessTree& tree);

  bool budgeted_;
  Descriptor counter_;
  std::map<pid_t, Account> accounts_;
  Account supervisor_;
  bool drops_children_ = false;
  double seconds_ = 0;
  double changed_at_ = 0;
};

}  // namespace howbig
