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
  double bytes = 0;
};

struct GpuUse {
  double bytes = 0;
  /// In a container these ids may be the host's, or the list may be empty.
  std::map<pid_t, double> by_process;
};

/// Empty without a driver.
const std::vector<Gpu>& installed_gpus();
std::optional<std::string> gpu_driver_version();
std::optional<GpuUse> gpu_use(unsigned index);

}  // namespace howbig
