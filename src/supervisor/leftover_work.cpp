#include "supervisor/leftover_work.hpp"

#include <algorithm>

namespace howbig {
namespace {

// Within a window, work uses this much CPU time, or is active for this long while it waits for a
// CPU or a disk. A helper's start-up or heartbeat takes less.
constexpr double kWindow = 0.2;
constexpr double kWorkingCpu = 0.01;
constexpr double kWorkingActive = 0.15;
// One look stands for no more than this, however late it comes.
constexpr double kLongestLook = 0.02;

}  // namespace

LeftoverWork::LeftoverWork(double seconds, double cpu_seconds)
    : last_{seconds, cpu_seconds}, window_start_(last_), until_(seconds) {}

void LeftoverWork::observe(double seconds, double cpu_seconds, bool active) {
  if (active) active_in_window_ += std::min(seconds - last_.seconds, kLongestLook);
  const bool worked =
      cpu_seconds - window_start_.cpu_seconds >= kWorkingCpu || active_in_window_ >= kWorkingActive;
  if (worked || (found_ && unbroken_)) until_ = seconds;
  unbroken_ = active && (unbroken_ || worked);
  last_ = {seconds, cpu_seconds};
  if (worked) {
    found_ = true;
    window_start_ = last_;
    active_in_window_ = 0;
  }
  idle_ = !unbroken_ && seconds - window_start_.seconds >= kWindow;
}

void LeftoverWork::end(double seconds, double cpu_seconds) {
  const bool to_the_end = unbroken_;
  observe(seconds, cpu_seconds, false);
  if (found_ || to_the_end) until_ = seconds;
}

}  // namespace howbig
