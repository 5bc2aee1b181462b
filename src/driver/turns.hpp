// Jobs that would write the same files take turns, a probe at a time, on one machine or on many.
#pragma once

#include <memory>
#include <set>

#include "order/order.hpp"
#include "probe/runner.hpp"

namespace howbig {

/// What an order's probes write outside their scratch folder, as far as its text shows.
struct SharedWrites {
  explicit SharedWrites(const Order& order);

  fs::path folder;
  std::set<fs::path> files;
  bool anything = false;  ///< Its --prepare writes something in the folder, and does not say what.
};

/// Locks stretches of `lock_file`, which is made if it is needed and stays empty.
std::unique_ptr<Runner> taking_turns(const SharedWrites& writes, const fs::path& lock_file,
                                     std::unique_ptr<Runner> runner);

}  // namespace howbig
