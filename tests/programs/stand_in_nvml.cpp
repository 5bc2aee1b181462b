// Stands in for libnvidia-ml.so.1: two GPUs of 1000 MiB. The file "gpuK" in the current folder
// lists what runs on device K, a "PID MIB" a line. A PID of 0 is memory that no process owns up to.
#include <array>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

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

std::vector<Process> running(const Device* device) {
  std::vector<Process> processes;
  std::ifstream list("gpu" + std::to_string(device->index));
  for (Process process{}; list >> process.pid >> process.bytes; processes.push_back(process)) {
    process.bytes <<= 20;
  }
  return processes;
}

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

int nvmlDeviceGetMemoryInfo(Device* device, Memory* memory) {
  *memory = {1000ULL << 20, 0, 0};
  for (const Process& process : running(device)) memory->used += process.bytes;
  memory->free = memory->total - memory->used;
  return 0;
}

int nvmlDeviceGetComputeRunningProcesses_v3(Device* device, unsigned* count, Process* listed) {
  std::vector<Process> processes = running(device);
  std::erase_if(processes, [](const Process& process) { return process.pid == 0; });
  const bool room = processes.size() <= *count;
  *count = static_cast<unsigned>(processes.size());
  if (room) std::copy(processes.begin(), processes.end(), listed);
  return room ? 0 : 7;
}
}
