#include "base/clock.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

namespace howbig {

double now(clockid_t clock) {
  timespec time{};
  ::clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

std::string timestamp() {
  timespec time{};
  ::clock_gettime(CLOCK_REALTIME, &time);
  std::tm parts{};
  ::gmtime_r(&time.tv_sec, &parts);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%S", &parts);
  return fmt::format("{}.{:03}Z", text.data(), time.tv_nsec / 1'000'000);
}

void wait_for(std::span<pollfd> descriptors, double seconds) {
  seconds = std::clamp(seconds, 0.0, 86400.0);
  const auto whole = static_cast<time_t>(seconds);
  const timespec timeout{whole, static_cast<long>((seconds - static_cast<double>(whole)) * 1e9)};
  for (pollfd& descriptor : descriptors) descriptor.revents = 0;
  ::ppoll(descriptors.data(), descriptors.size(), &timeout, nullptr);
}

}  // namespace howbig
