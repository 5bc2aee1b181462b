#pragma once

#include "base/clock.hpp"

namespace howbig {

/// Keeps a dear reading to a share of this process's time.
class Ration {
 public:
  /// Whether so many times the CPU time of the last reading have passed since.
  bool allows(double times) const { return now() >= ended_at_ + times * cost_; }

  void spend(const auto& read) {
    const double before = now(CLOCK_PROCESS_CPUTIME_ID);
    read();
    cost_ = now(CLOCK_PROCESS_CPUTIME_ID) - before;
    ended_at_ = now();
  }

 private:
  double cost_ = 0;
  double ended_at_ = 0;
};

}  // namespace howbig
