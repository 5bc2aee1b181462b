#include "supervisor/pauses.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/clock.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"

namespace howbig {
namespace {

// A sleep shorter than this found its event waiting.
constexpr double kNoSleep = 0.001;

}  // namespace

Pauses::Lap Pauses::clocks() const {
  // Its second number is the nanoseconds spent waiting for a CPU.
  std::array<char, 128> text{};
  const ssize_t size = std::max<ssize_t>(::pread(schedstat_.get(), text.data(), text.size(), 0), 0);
  const auto numbers = split({text.data(), static_cast<std::size_t>(size)}, " ");
  const double queued = numbers.size() > 1 ? to_number(numbers[1]).value_or(0) * 1e-9 : 0;
  return {now(), now(CLOCK_PROCESS_CPUTIME_ID), queued};
}

Pauses::Lap Pauses::lap() {
  const Lap before = std::exchange(last_, clocks());
  return {last_.wall - before.wall, last_.working - before.working, last_.queued - before.queued};
}

// The rest of a launch is the target's own loading.
void Pauses::launched() { launch_delay_ = lap().queued; }

double Pauses::lap_awake() {
  const Lap awake = lap();
  if (awake.absent() > kShortestAbsence) stalled_ += awake.absent();
  return awake.wall;
}

void Pauses::looks_away() { unwatched_ = std::exchange(launch_delay_, 0) + lap_awake(); }

// A freezer sends no signal, and shows only as a sleep that lasts too long.
void Pauses::woke(double asked_seconds) {
  const Lap asleep = lap();
  const double overslept = asleep.absent() - std::max(asked_seconds, 0.0);
  if (overslept > kShortestAbsence) frozen_ += overslept;
  if (asleep.absent() > kNoSleep) unwatched_ = 0;
  unwatched_ += asleep.queued + std::max(overslept, 0.0);
}

void Pauses::saw_the_end() { unwatched_at_end_ = unwatched_ += lap_awake(); }

void Pauses::observe(const ProcessTree& tree, double cpu_seconds, bool first_alive) {
  // A reading of /proc can wait for a lock that the target holds, but then the target is busy.
  if (cpu_seconds - tree_cpu_ < stalled_ / 2) frozen_ += stalled_;
  stalled_ = 0;
  tree_cpu_ = cpu_seconds;

  const auto alive = std::ranges::count(tree, false, &ProcessUsage::zombie);
  const auto stopped = std::ranges::count(tree, true, &ProcessUsage::stopped);
  stands_still_ = first_alive && stopped > 0 && stopped == alive;
  // Nothing in the tree is left to continue it.
  const bool alone = first_alive && alive == 1 && was_alone_;
  if (stands_still_ || (alone && child_stopped_)) certain_ = true;
  if (stopped > 0 || child_stopped_) partly_stopped_ = true;
  child_stopped_ = false;
  was_alone_ = alive == 1;
}

void Pauses::check_freezer(const ProcessTree& tree) {
  if (std::exchange(tree_cpu_at_check_, tree_cpu_) != tree_cpu_ || tree.empty()) return;
  if (is_frozen(tree.front().thread)) certain_ = stands_still_ = true;
}

}  // namespace howbig
