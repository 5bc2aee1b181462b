// Stands in for libnvidia-ml.so.1.
#include <array>
#include <cstdio>

#include "stand_in_gpus.hpp"

namespace {

struct Process {
  unsigned pid;
  unsigned long long bytes;
  unsigned gpu_instance, compute_instance;
};

struct Memory {
  unsigned long long total, free, used;
};

struct Device {
  unsigned index;
};
std::array<Device, 2> devices{{{0}, {1}}};

using stand_in::is;

int text(char* buffer, unsigned size, const std::string& value) {
  std::snprintf(buffer, size, "%s", value.c_str());
  return 0;
}

}  // namespace

extern "C" {

int nvmlInit_v2() { return 0; }
int nvmlSystemGetDriverVersion(char* buffer, unsigned size) { return text(buffer, size, "555.1"); }
int nvmlDeviceGetName(Device* /*device*/, char* buffer, unsigned size) {
  return text(buffer, size, "Stand-in");
}
int nvmlDeviceGetUUID(Device* device, char* buffer, unsigned size) {
  return text(buffer, size, "GPU-" + std::to_string(device->index) + "abc");
}

int nvmlDeviceGetCount_v2(unsigned* count) {
  *count = 2;
  return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, Device** device) {
  *device = &devices[index];
  return 0;
}

int nvmlDeviceGetComputeMode(Device* /*device*/, int* mode) {
  *mode = is("exclusive") ? 3 : 0;
  return 0;
}

int nvmlDeviceGetMemoryInfo(Device* device, Memory* memory) {
  if (is("integrated")) return 3;
  const unsigned long long used = std::min(stand_in::used(device->index), stand_in::kTotal);
  *memory = {stand_in::kTotal, stand_in::kTotal - used, used};
  return 0;
}

int nvmlDeviceGetComputeRunningProcesses_v2(Device* device, unsigned* count, Process* listed) {
  auto processes = stand_in::running(device->index);
  processes.erase(0);
  if (is("container")) processes.clear();
  const bool room = processes.size() <= *count;
  *count = static_cast<unsigned>(processes.size());
  if (!room) return 7;
  for (const auto& [pid, bytes] : processes) *listed++ = {pid, bytes, 0, 0};
  return 0;
}

// As on the drivers whose entries are longer, this gives nothing of use.
int nvmlDeviceGetComputeRunningProcesses_v3(Device* /*device*/, unsigned* count,
                                            Process* /*listed*/) {
  *count = 0;
  return 0;
}
}
