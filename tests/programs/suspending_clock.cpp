// Preloaded, it makes the machine seem to have slept for an hour once the file "slept" exists.
#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const auto status = static_cast<int>(::syscall(SYS_clock_gettime, clock, time));
  if (clock == CLOCK_BOOTTIME && ::access("slept", F_OK) == 0) time->tv_sec += 3600;
  return status;
}
