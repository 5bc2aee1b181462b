// Stands in for libcuda.so.1. A process has one context, and an address is its allocation's size.
#include <cstdio>
#include <cstring>

#include "stand_in_gpus.hpp"

namespace {

constexpr int kOutOfMemory = 2;
constexpr int kNotInitialized = 3;

pid_t initialized_by = 0;
unsigned current = 0;
int account = -1;
unsigned long long held = 0;

void hold(unsigned long long bytes) {
  held = bytes;
  ::lseek(account, 0, SEEK_SET);
  ::dprintf(account, "%8llu", held >> 20);
}

bool has_room(unsigned long long bytes) {
  return stand_in::used(current) + bytes <= stand_in::kTotal;
}

}  // namespace

extern "C" {

// As with the real one, a fork cannot use what its parent has started.
int cuInit(unsigned /*flags*/) {
  if (initialized_by == 0) initialized_by = ::getpid();
  return initialized_by == ::getpid() ? 0 : kNotInitialized;
}

int cuDeviceGetCount(int* count) {
  *count = 2;
  return initialized_by != 0 ? 0 : kNotInitialized;
}

int cuDeviceGet(int* device, int ordinal) {
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  *device = visible != nullptr ? std::strpbrk(visible + 2L * ordinal, "01")[0] - '0' : ordinal;
  return 0;
}

int cuDevicePrimaryCtxRetain(void** context, int device) {
  current = static_cast<unsigned>(device);
  if (!has_room(stand_in::kContext)) return kOutOfMemory;
  const std::string name = "gpu" + std::to_string(device) + "." + std::to_string(::getpid());
  account = ::open(name.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  ::flock(account, LOCK_EX);
  hold(stand_in::kContext);
  *context = &account;
  return 0;
}

int cuCtxSetCurrent(void* /*context*/) { return 0; }

int cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
  *total = stand_in::kTotal;
  *free = stand_in::kTotal - std::min(stand_in::used(current), stand_in::kTotal);
  return 0;
}

int cuMemAlloc_v2(unsigned long long* address, std::size_t bytes) {
  if (!has_room(bytes)) return kOutOfMemory;
  hold(held + bytes);
  *address = bytes;
  return 0;
}

int cuMemFree_v2(unsigned long long address) {
  hold(held - address);
  return 0;
}
}
