#include "base/nvml.hpp"

#include <dlfcn.h>

#include <array>

#include "base/clock.hpp"

namespace howbig {
namespace {

// The few declarations of NVML's interface that are needed, so that its header is not.
constexpr int kSuccess = 0;
constexpr int kNotSupported = 3;
constexpr int kInsufficientSize = 7;
constexpr auto kNotAvailable = ~0ULL;
using Device = void*;
using Text = std::array<char, 128>;
constexpr unsigned kTextSize = sizeof(Text) - 1;

struct Memory {
  unsigned long long total, free, used;
};

struct MemoryInDetail {
  unsigned version = sizeof(MemoryInDetail) | 2U << 24;
  unsigned long long total = 0, reserved = 0, free = 0, used = 0;
};

struct Process {
  unsigned pid;
  unsigned long long bytes;
  unsigned gpu_instance, compute_instance;
};

void* library() {
#ifdef HOWBIG_STATIC
  return nullptr;  // A static executable cannot safely load a library built for another libc.
#else
  static void* const kHandle = ::dlopen("libnvidia-ml.so.1", RTLD_NOW);
  return kHandle;
#endif
}

template <class... Args>
int call(const char* name, Args... args) {
  void* function = library() != nullptr ? ::dlsym(library(), name) : nullptr;
  return function != nullptr ? reinterpret_cast<int (*)(Args...)>(function)(args...) : -1;
}

// An integrated GPU has no memory of its own, and so all zeros.
std::optional<Memory> memory_of(unsigned index, Device& device) {
  if (call("nvmlDeviceGetHandleByIndex_v2", index, &device) != kSuccess) return {};
  Memory memory{};
  const int status = call("nvmlDeviceGetMemoryInfo", device, &memory);
  if (status == kNotSupported) return Memory{};
  return status == kSuccess ? std::optional(memory) : std::nullopt;
}

std::vector<Process> processes_on(Device device) {
  // Drivers 535.43 to 535.86 fill longer entries for the third version.
  for (const char* name :
       {"nvmlDeviceGetComputeRunningProcesses_v2", "nvmlDeviceGetComputeRunningProcesses_v3"}) {
    unsigned count = 64;
    std::vector<Process> processes(count);
    int status = call(name, device, &count, processes.data());
    if (status == kInsufficientSize) {
      processes.resize(count *= 2);
      status = call(name, device, &count, processes.data());
    }
    if (status != kSuccess) continue;
    processes.resize(count);
    return processes;
  }
  return {};
}

std::vector<Gpu> discover() {
  std::vector<Gpu> gpus;
  unsigned count = 0;
  if (call("nvmlInit_v2") != kSuccess || call("nvmlDeviceGetCount_v2", &count) != kSuccess) {
    return {};
  }
  for (unsigned index = 0; index < count; ++index) {
    Device device = nullptr;
    const auto memory = memory_of(index, device);
    if (!memory) continue;  // The count includes devices that this user may not open.
    Text name{};
    Text uuid{};
    call("nvmlDeviceGetName", device, name.data(), kTextSize);
    call("nvmlDeviceGetUUID", device, uuid.data(), kTextSize);
    int mode = 0;
    call("nvmlDeviceGetComputeMode", device, &mode);
    Gpu& gpu = gpus.emplace_back(
        Gpu{index, name.data(), uuid.data(), static_cast<double>(memory->total), mode != 0});
    if (MemoryInDetail detail; call("nvmlDeviceGetMemoryInfo_v2", device, &detail) == kSuccess) {
      gpu.reserved_bytes = static_cast<double>(detail.reserved);
    }
  }
  return gpus;
}

}  // namespace

const std::vector<Gpu>& installed_gpus() {
  static const std::vector<Gpu> kGpus = discover();
  return kGpus;
}

std::optional<std::string> gpu_driver_version() {
  Text version{};
  if (installed_gpus().empty() ||
      call("nvmlSystemGetDriverVersion", version.data(), kTextSize) != kSuccess) {
    return {};
  }
  return version.data();
}

std::optional<GpuUse> gpu_use(unsigned index) {
  Device device = nullptr;
  const auto memory = installed_gpus().empty() ? std::nullopt : memory_of(index, device);
  if (!memory) return {};
  GpuUse use{static_cast<double>(memory->used), static_cast<double>(memory->free), {}};
  for (const Process& process : processes_on(device)) {
    const double bytes = process.bytes == kNotAvailable ? 0 : static_cast<double>(process.bytes);
    use.by_process[static_cast<pid_t>(process.pid)] += bytes;
    if (memory->total == 0) use.bytes += bytes;
  }
  return use;
}

GpuUse gpu_use_once_down_to(unsigned index, double bytes) {
  constexpr double kTimeToFree = 2;
  constexpr double kGap = 0.01;
  for (const double deadline = now() + kTimeToFree;; wait_for({}, kGap)) {
    GpuUse use = gpu_use(index).value_or(GpuUse());
    if (use.bytes <= bytes + kGpuDrift || now() > deadline) return use;
  }
}

}  // namespace howbig
