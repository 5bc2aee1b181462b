#include "base/nvml.hpp"

#include <dlfcn.h>

#include <array>

namespace howbig {
namespace {

// The few declarations of NVML's interface that are needed, so that its header is not.
constexpr int kSuccess = 0;
constexpr int kInsufficientSize = 7;
constexpr auto kNotAvailable = ~0ULL;
using Device = void*;
using Text = std::array<char, 128>;
constexpr unsigned kTextSize = sizeof(Text) - 1;

struct Memory {
  unsigned long long total, free, used;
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

std::optional<Memory> memory_of(unsigned index, Device& device) {
  Memory memory{};
  if (call("nvmlDeviceGetHandleByIndex_v2", index, &device) != kSuccess ||
      call("nvmlDeviceGetMemoryInfo", device, &memory) != kSuccess) {
    return {};
  }
  return memory;
}

std::vector<Process> processes_on(Device device) {
  // Both versions fill the same structure; drivers before 510 have only the second.
  for (const char* name :
       {"nvmlDeviceGetComputeRunningProcesses_v3", "nvmlDeviceGetComputeRunningProcesses_v2"}) {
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
    gpus.push_back({index, name.data(), uuid.data(), static_cast<double>(memory->total)});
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
  GpuUse use{static_cast<double>(memory->used), {}};
  for (const Process& process : processes_on(device)) {
    if (process.bytes == kNotAvailable) continue;
    use.by_process[static_cast<pid_t>(process.pid)] += static_cast<double>(process.bytes);
  }
  return use;
}

}  // namespace howbig
