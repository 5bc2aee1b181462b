// NVIDIA GPUs, through the driver's management library, which is loaded only if it is there.
#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace howbig {

struct Gpu {
  unsigned index = 0;  ///< NVML's, which follows the PCI bus.
  std::string name;
  std::string uuid;
  double bytes = 0;           ///< 0 if it is integrated, and uses the machine's memory.
  bool is_exclusive = false;  ///< It takes one process at a time.
  std::optional<double> reserved_bytes{};  ///< For the driver itself.
};

/// What a device holds drifts by less than this, and a CUDA context takes more.
inline constexpr double kGpuDrift = 32 << 20;

struct GpuUse {
  double bytes = 0;  ///< With what is reserved.
  double free_bytes = 0;
  /// In a container these ids may be the host's, or the list may be empty.
  std::map<pid_t, double> by_process;
};

/// Empty without a driver.
const std::vector<Gpu>& installed_gpus();
std::optional<std::string> gpu_driver_version();
std::optional<GpuUse> gpu_use(unsigned index);
/// Or after a while: the driver is late to take back what a process had.
GpuUse gpu_use_once_down_to(unsigned index, double bytes);

}  // namespace howbig
