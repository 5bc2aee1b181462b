#include "probe/gpu_holds.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "supervisor/gpu_holder.hpp"

namespace howbig {
namespace {

constexpr double kHolderPatience = 120;  // A device that was asleep takes many seconds to wake.
constexpr double kGpuExactness = 0.005;
// What is taken for the driver's own, where it does not say.
constexpr double kUsualReserve = 0.01;

// No more than this is in use on a device that nobody has.
double idle_bytes(const Gpu& gpu) { return gpu.reserved_bytes.value_or(kUsualReserve * gpu.bytes); }

// A display's memory is in no list of processes.
bool is_in_use(const Gpu& gpu, const GpuUse& use) {
  return !use.by_process.empty() || use.bytes > idle_bytes(gpu) + kGpuDrift;
}

}  // namespace

const Gpu& gpu_numbered(unsigned device) {
  return *std::ranges::find(installed_gpus(), device, &Gpu::index);
}

bool GpuHolds::is_held(unsigned device) const {
  return holds_.contains(device) && holds_.at(device).holder.is_alive();
}

void GpuHolds::rest(unsigned device) const {
  if (holds_.contains(device)) holds_.at(device).holder.tell({kRest});
}

GpuUse GpuHolds::release(unsigned device) {
  holds_.erase(device);
  const double idle = idle_bytes(gpu_numbered(device));
  GpuUse use = gpu_use_once_down_to(device, std::max(idle, others_bytes_[device]));
  others_bytes_[device] = use.bytes;
  return use;
}

std::optional<std::string> GpuHolds::enforce(unsigned device, double budget) {
  const Gpu& gpu = gpu_numbered(device);
  if (gpu.bytes == 0) return "it is integrated";
  if (renew(gpu, budget)) return {};
  const GpuUse use = release(device);
  if (is_in_use(gpu, use)) return "others were using it";
  if (use.free_bytes <= budget * (1 + kGpuExactness)) return {};
  if (gpu.is_exclusive) return "it takes one process at a time";
  if (const auto known = hopeless_.find({device, budget}); known != hopeless_.end()) {
    return known->second;
  }
  auto trouble = take(gpu, budget);
  if (trouble) release(device);
  return trouble;
}

bool GpuHolds::renew(const Gpu& gpu, double budget) {
  if (!is_held(gpu.index)) return false;
  const GpuUse& alone = holds_.at(gpu.index).use;
  const GpuUse use = gpu_use(gpu.index).value_or(GpuUse());
  return use.bytes <= alone.bytes + kGpuDrift && use.by_process.size() <= alone.by_process.size() &&
         !take(gpu, budget);
}

std::optional<std::string> GpuHolds::take(const Gpu& gpu, double budget) {
  const Launch launch{.command = {"howbig", std::string(kHolderArgument)},
                      .executable = executable_,
                      .environment = {{"CUDA_VISIBLE_DEVICES", gpu.uuid}}};
  Hold& hold = holds_.try_emplace(gpu.index, launch, signals_).first->second;
  const std::string answer =
      join(hold.holder.ask({fmt::format("{:.0f}", budget)}, kHolderPatience), "");
  const auto free = to_number(answer);
  if (!free) {
    return "its memory could not be held: " +
           (answer.empty() ? "the holder gave no answer" : answer);
  }
  if (*free < budget * (1 - kGpuExactness)) {
    return hopeless_[{gpu.index, budget}] =
               "the budget leaves no room for a process to hold the rest";
  }
  hold.use = gpu_use(gpu.index).value_or(GpuUse());
  knows_pids_ = knows_pids_ || hold.use.by_process.contains(hold.holder.pid());
  return {};
}

}  // namespace howbig
