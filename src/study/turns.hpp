// Jobs that would write the same files take turns, a probe at a time, on one machine or on many.
#pragma once

#include <set>

#include "order/order.hpp"
#include "record/record.hpp"

namespace howbig {

/// What an order's probes write outside their scratch folder, as far as its text shows.
struct SharedWrites {
  explicit SharedWrites(const Order& order);

  fs::path folder;
  std::set<fs::path> files;
  bool anything = false;  ///< Its --prepare writes something in the folder, and does not say what.
};

/// Locks the stretches of `lock_file` that stand for what the record's next probe may write, for as
/// long as the result lives. Nothing while another job holds one. The file stays empty.
std::optional<Descriptor> try_for_turn(const fs::path& lock_file, const Order& order,
                                       const Record& record);

}  // namespace howbig
