#include "supervisor/gpu_meter.hpp"

#include <algorithm>
#include <functional>

#include "base/clock.hpp"
#include "base/files.hpp"
#include "base/process_tree.hpp"

namespace howbig {
namespace {

// Samples lie so many times their own cost apart: close where the verdict rests on them.
constexpr double kThriftOfVerdict = 20;
constexpr double kThriftOfGuide = 100;
constexpr double kShortestGap = 0.001;
constexpr double kLongestGap = 0.02;

// NVML reports process ids as the host sees them, which mean nothing inside a container.
bool sees_host_pids() {
  std::error_code ignored;
  return fs::read_symlink("/proc/self/ns/pid", ignored) == "pid:[4026531836]";
}

}  // namespace

GpuMeter::GpuMeter(const GpuScope& scope) : knows_pids_(scope.knows_pids || sees_host_pids()) {
  for (const unsigned index : scope.devices) {
    if (auto use = gpu_use(index)) {
      devices_.emplace(index, Device{std::move(*use), scope.enforced.contains(index)});
    }
  }
}

void GpuMeter::start() { sampler_ = std::jthread(std::bind_front(&GpuMeter::keep_sampling, this)); }

void GpuMeter::keep_sampling(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    const double began = now(CLOCK_THREAD_CPUTIME_ID);
    double thrift = kThriftOfGuide;
    for (auto& [index, device] : devices_) {
      if (const auto use = gpu_use(index)) take_in(device, *use);
      if (!device.is_enforced) thrift = kThriftOfVerdict;
    }
    const std::chrono::duration<double> gap(
        std::clamp(thrift * (now(CLOCK_THREAD_CPUTIME_ID) - began), kShortestGap, kLongestGap));
    std::unique_lock lock(mutex_);
    alarm_.wait_for(lock, stop, gap, [] { return false; });
  }
}

GpuMeter::Owner GpuMeter::owner_of(pid_t pid) {
  if (own_.contains(pid)) return Owner::target;
  if (is_stranger(pid)) return knows_pids_ ? Owner::stranger : Owner::unknown;
  if (!is_alive(pid)) return Owner::unknown;
  own_.insert(pid);
  knows_pids_ = true;
  return Owner::target;
}

void GpuMeter::take_in(Device& device, const GpuUse& use) {
  double named = 0;
  double others = 0;     // What those that were there before, or are strangers, have gained.
  double strangers = 0;  // What just the latter have.
  for (const auto& [pid, bytes] : device.before.by_process) others -= bytes;
  for (const auto& [pid, bytes] : use.by_process) {
    const auto earlier = device.before.by_process.find(pid);
    const bool was_there = earlier != device.before.by_process.end();
    const Owner owner = was_there && !knows_pids_ ? Owner::unknown : owner_of(pid);
    if (owner == Owner::target) named += bytes;
    if (owner == Owner::stranger || was_there) others += bytes;
    if (owner == Owner::stranger) {
      strangers += std::max(0.0, bytes - (was_there ? earlier->second : 0));
    }
  }
  // Some sandboxes give all processes one id, but an enforced device has no others.
  const double inferred =
      use.bytes - device.before.bytes - (device.is_enforced ? strangers : others);
  const std::scoped_lock lock(mutex_);
  device.named_peak = std::max(device.named_peak, named);
  device.inferred_peak = std::max(device.inferred_peak, inferred);
  device.crowded = device.crowded || strangers > kGpuDrift;
}

// Where processes cannot be told apart, memory that outlasts the target shows another's hand.
void GpuMeter::finish() {
  sampler_ = {};
  for (auto& [index, device] : devices_) {
    if (!device.is_enforced || device.crowded) continue;
    const double before = device.before.bytes;
    device.crowded = gpu_use_once_down_to(index, before).bytes > before + kGpuDrift;
  }
}

GpuMeter::Reading GpuMeter::reading() const {
  const std::scoped_lock lock(mutex_);
  Reading reading;
  const bool by_name = std::ranges::any_of(
      devices_, [](const auto& device) { return device.second.named_peak > 0; });
  if (by_name) reading.accounting = GpuAccounting::process;
  for (const auto& [index, device] : devices_) {
    const double peak = by_name ? device.named_peak : device.inferred_peak;
    reading.peak = std::max(reading.peak, peak);
    if (!device.is_enforced) reading.unenforced_peak = std::max(reading.unenforced_peak, peak);
    if (peak > kGpuDrift) reading.used.insert(index);
    if (device.crowded && (device.is_enforced || peak > 0 || devices_.size() == 1)) {
      reading.crowded = true;
    }
  }
  return reading;
}

}  // namespace howbig
