// The GPU memory of a process tree: the most that it holds on any one device.
#pragma once

#include <map>
#include <vector>

#include "base/nvml.hpp"
#include "supervisor/process_tree.hpp"

namespace howbig {

class GpuMeter {
 public:
  /// Made before the target starts, to see what others already hold.
  explicit GpuMeter(const std::vector<unsigned>& devices);

  void sample(const std::vector<ProcessUsage>& tree);
  double peak() const { return peak_; }
  /// Whether NVML named the tree's processes, rather than only the devices' totals.
  bool by_process() const { return by_process_; }

 private:
  std::map<unsigned, GpuUse> before_;
  double peak_ = 0;
  bool by_process_ = false;
};

}  // namespace howbig
