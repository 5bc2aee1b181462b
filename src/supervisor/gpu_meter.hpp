// The GPU memory of a process tree: the most that it holds on any one device.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "base/nvml.hpp"
#include "supervisor/protocol.hpp"

namespace howbig {

/// It samples in a thread of its own, since a read of /proc can wait for as long as a CUDA call.
class GpuMeter {
 public:
  struct Reading {
    double peak = 0;
    double unenforced_peak = 0;  ///< On the devices that would give it more than the budget.
    GpuAccounting accounting = GpuAccounting::device;
    std::set<unsigned> used{};
    bool crowded = false;  ///< Another program has taken memory on one of those.
  };

  /// Made before the target starts, to see what others already hold.
  explicit GpuMeter(const GpuScope& scope);

  /// Once the target has been forked.
  void start();
  /// Once it is gone.
  void finish();
  Reading reading() const;

 private:
  enum class Owner { target, stranger, unknown };
  struct Device {
    GpuUse before;
    bool is_enforced;
    double named_peak = 0;     // Of the processes that are known to be the target's.
    double inferred_peak = 0;  // Of all that is not known to be another's.
    bool crowded = false;
  };

  void keep_sampling(const std::stop_token& stop);
  void take_in(Device& device, const GpuUse& use);
  Owner owner_of(pid_t pid);

  mutable std::mutex mutex_;
  std::condition_variable_any alarm_;
  std::map<unsigned, Device> devices_;
  std::set<pid_t> own_;
  bool knows_pids_;
  std::jthread sampler_;
};

}  // namespace howbig
