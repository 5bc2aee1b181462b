#include "supervisor/gpu_holder.hpp"

#include <dlfcn.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/socket.hpp"

namespace howbig {
namespace {

constexpr double kLongestRest = 1;
constexpr std::size_t kGpuPage = 2 << 20;

// The few calls of CUDA's driver that are needed, so that its header is not.
class Ballast {
 public:
  Ballast() {
    if (library_ == nullptr) refuse("libcuda.so.1 cannot be loaded");
    int device = 0;
    void* context = nullptr;
    call("cuInit", 0U);
    call("cuDeviceGet", &device, 0);
    call("cuDevicePrimaryCtxRetain", &context, device);
    call("cuCtxSetCurrent", context);
  }

  std::size_t leave(std::size_t budget) {
    if (const std::size_t free = free_bytes(); free >= budget && free < budget + kGpuPage) {
      return free;
    }
    if (address_ != 0) call("cuMemFree_v2", std::exchange(address_, 0));
    const std::size_t free = free_bytes();
    // Not managed memory, which the driver would move aside for the target.
    if (free >= budget + kGpuPage) {
      call("cuMemAlloc_v2", &address_, (free - budget) / kGpuPage * kGpuPage);
    }
    return free_bytes();
  }

 private:
  template <class... Args>
  void call(const char* name, Args... args) const {
    void* function = ::dlsym(library_, name);
    const int status =
        function != nullptr ? reinterpret_cast<int (*)(Args...)>(function)(args...) : -1;
    if (status != 0) refuse("{} gave error {}", name, status);
  }

  std::size_t free_bytes() const {
    std::size_t free = 0;
    std::size_t total = 0;
    call("cuMemGetInfo_v2", &free, &total);
    return free;
  }

#ifdef HOWBIG_STATIC
  void* library_ = nullptr;
#else
  void* library_ = ::dlopen("libcuda.so.1", RTLD_NOW);
#endif
  unsigned long long address_ = 0;
};

}  // namespace

int hold_gpu() {
  ::prctl(PR_SET_NAME, "howbig-gpu");
  const Socket howbig{Descriptor(STDIN_FILENO)};
  std::optional<Ballast> ballast;
  for (Strings words; !(words = howbig.receive_words()).empty();) {
    if (words.front() == kRest) {
      if (!howbig.ready(kLongestRest)) break;
      continue;
    }
    try {
      if (!ballast) ballast.emplace();
      howbig.send_words({std::to_string(ballast->leave(std::stoull(words.front())))});
    } catch (const UserError& error) {
      howbig.send_words({error.what()});
    }
  }
  return 0;
}

}  // namespace howbig
