// The resident memory of a process tree: shared pages once, and the page cache not at all.
#pragma once

#include <vector>

#include "probe/process_tree.hpp"

namespace howbig {

class MemoryMeter {
 public:
  explicit MemoryMeter(double limit);

  void sample(const std::vector<ProcessUsage>& tree);
  /// Takes in the kernel's high-water mark of a process that has ended, which misses no spike.
  void note_high_water(double bytes);

  /// The latest reading. It may err upwards, but then not past the limit.
  double current() const { return current_; }
  double peak() const { return peak_; }

 private:
  double counted_file_bytes(double file_bytes) const;
  double measure_shared(const std::vector<ProcessUsage>& tree);

  double limit_;
  double current_ = 0;
  double peak_ = 0;
  double most_file_bytes_ = 0;
  bool files_growing_ = false;

  // The latest exact reading of several processes, and what the cheap counters said then.
  struct Exact {
    double bytes = 0, resident = 0, faults = 0, at = 0, took = 0;
  } exact_;
};

}  // namespace howbig
