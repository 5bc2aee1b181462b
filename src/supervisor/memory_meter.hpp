// The memory of a process tree: its resident pages and those of its files in memory, each once.
#pragma once

#include <functional>

#include "base/process_tree.hpp"
#include "supervisor/ration.hpp"
#include "supervisor/shmem_meter.hpp"

namespace howbig {

class MemoryMeter {
 public:
  /// Made before the target starts. `go_on` is called during long readings, and may cut them short.
  MemoryMeter(double limit, ShmemMeter files, std::function<bool()> go_on);

  void sample(const ProcessTree& tree);
  /// Takes in the kernel's high-water mark of a process that has ended, which misses no spike.
  void note_high_water(double bytes);
  /// Takes in what the tree wrote between the last sample and its end.
  void finish();

  /// The latest reading. It may err upwards, but then not past the limit.
  double current() const { return current_; }
  double peak() const { return peak_; }
  /// Without the files that are only inferred to be the tree's.
  double certain_peak() const { return certain_peak_; }
  /// Whether the kernel's high-water mark may fall short of the peak, even of one process.
  bool needs_close_watch() const { return files_.bytes() > 0 || counts_twice_; }

 private:
  // What the cheap counters say.
  struct Totals {
    double resident = 0, faults = 0, at = 0;
    double largest = 0;        // Of one process.
    double beside_files = 0;   // The most of one process that is certainly in no file in memory.
    double others_mapped = 0;  // From disks, by all but the largest.
    double machine_shmem = 0;
  };
  static Totals totals_of(const ProcessTree& tree);
  static double still_held(const Totals& then);
  double pause_for(double suspected) const;
  void raise_peak(double bytes, double inferred);
  void note_spikes(const ProcessTree& tree);
  void read_files(const ProcessTree& tree);
  bool scan_files(const ProcessTree& tree, const Totals& totals);
  void read_exactly(const ProcessTree& tree, const Totals& totals);

  double limit_;
  ShmemMeter files_;
  std::function<bool()> go_on_;
  double current_ = 0;
  double peak_ = 0;
  double certain_peak_ = 0;
  bool counts_twice_ = false;  // The kernel does, in some process's resident size.
  Totals last_alive_;
  std::map<pid_t, ProcessUsage> last_seen_;
  double spike_ = 0;  // The most that one process has held beside the files, since the last scan.

  Ration scans_;
  Totals at_scan_ = totals_of({});
  Ration exact_readings_;
  Totals at_exact_;
  double exact_bytes_ = 0;
  double files_at_exact_ = 0;
};

}  // namespace howbig
