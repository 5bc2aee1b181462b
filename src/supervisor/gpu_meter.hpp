// The GPU memory of a process tree: the most that it holds on any one device.
#pragma once

#include <map>
#include <vector>

#include "base/nvml.hpp"
#include "base/process_tree.hpp"
#include "supervisor/protocol.hpp"

namespace howbig {

class GpuMeter {
 public:
  /// Made before the target starts, to see what others already hold.
  explicit GpuMeter(const std::vector<unsigned>& devices);

  void sample(const std::vector<ProcessUsage>& tree);
  double peak() const { return peak_; }
  GpuAccounting accounting() const {
    return by_process_ ? GpuAccounting::process : GpuAccounting::device;
  }

 private:
  std::map<unsigned, GpuUse> before_;
  double peak_ = 0;
  bool by_process_ = false;
};

}  // namespace howbig
