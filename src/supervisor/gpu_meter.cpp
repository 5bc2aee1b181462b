#include "supervisor/gpu_meter.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/files.hpp"

namespace howbig {
namespace {

// NVML reports process ids as the host sees them, which mean nothing inside a container.
bool sees_host_pids() {
  std::error_code ignored;
  static const bool kInitial = fs::read_symlink("/proc/self/ns/pid", ignored) == "pid:[4026531836]";
  return kInitial;
}

// What a device holds beyond the processes that are certainly not the target's.
double unclaimed(const GpuUse& use, const GpuUse& before) {
  double bytes = use.bytes;
  for (const auto& [pid, held] : use.by_process) {
    const bool stranger = sees_host_pids() && is_folder(fmt::format("/proc/{}", pid));
    if (stranger || before.by_process.contains(pid)) bytes -= held;
  }
  return bytes;
}

}  // namespace

GpuMeter::GpuMeter(const std::vector<unsigned>& devices) {
  for (const unsigned device : devices) {
    if (auto use = gpu_use(device)) before_[device] = std::move(*use);
  }
}

void GpuMeter::sample(const std::vector<ProcessUsage>& tree) {
  for (const auto& [device, before] : before_) {
    const auto use = gpu_use(device);
    if (!use) continue;
    double ours = 0;
    for (const ProcessUsage& process : tree) {
      const auto held = use->by_process.find(process.pid);
      if (held == use->by_process.end() || before.by_process.contains(process.pid)) continue;
      ours += held->second;
      if (!by_process_) peak_ = 0;  // What was inferred until now may have been another's.
      by_process_ = true;
    }
    peak_ =
        std::max(peak_, by_process_ ? ours : unclaimed(*use, before) - unclaimed(before, before));
  }
}

}  // namespace howbig
