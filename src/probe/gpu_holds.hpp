// Makes a GPU as small as the budget, unless someone else is using it.
#pragma once

#include <map>

#include "base/nvml.hpp"
#include "probe/helper.hpp"

namespace howbig {

/// Devices go by NVML's numbers.
class GpuHolds {
 public:
  GpuHolds(std::string executable, Signals& signals)
      : executable_(std::move(executable)), signals_(signals) {}

  /// Returns why the device has more than the budget free, if it does. It may need no holder.
  std::optional<std::string> enforce(unsigned device, double budget);
  bool is_held(unsigned device) const;
  /// A holder stays a moment longer, as the next probe would wait for a new one.
  void rest(unsigned device) const;
  /// Returns what stays in use, once the driver has taken back what ended processes had.
  GpuUse release(unsigned device);

  /// Whether NVML has named a holder by the id that it has here.
  bool knows_pids() const { return knows_pids_; }

 private:
  struct Hold {
    Hold(Launch launch, Signals& signals) : holder(std::move(launch), signals) {}
    Helper holder;
    GpuUse use{};  // With nothing else on the device.
  };

  bool renew(const Gpu& gpu, double budget);
  std::optional<std::string> take(const Gpu& gpu, double budget);

  std::string executable_;
  Signals& signals_;
  std::map<unsigned, Hold> holds_;
  std::map<std::pair<unsigned, double>, std::string> hopeless_;  // By device and budget.
  std::map<unsigned, double> others_bytes_;                      // As last seen.
  bool knows_pids_ = false;
};

const Gpu& gpu_numbered(unsigned device);

}  // namespace howbig
