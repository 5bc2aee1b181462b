// Whether an order's probes may run side by side: no two may share a file that either writes.
//
// Which files they write is found by experiment. Two sizes run alone and are watched, and a file
// that both write is one that all would.
#pragma once

#include "order/order.hpp"
#include "record/record.hpp"

namespace howbig {

class Company {
 public:
  Company(const Order& order, const Record& record);

  void observe(const Probe& probe);
  /// Whether the experiment needs another probe.
  bool is_in_doubt() const { return !shared_ && watched_.size() < 2; }
  /// A cheap size that has fitted, if the search is past such sizes and one is still to be watched.
  std::optional<Size> size_to_watch() const;

  const std::optional<std::string>& shared_file() const { return shared_; }
  bool is_welcome() const { return !shared_ && !is_in_doubt(); }
  /// Two runs of one size would share even the files that are named after it.
  bool may_be_of_one_size() const { return !writes_; }

 private:
  std::map<Size, Strings> watched_;
  std::set<Size> unwatched_;
  std::optional<std::string> shared_;
  bool writes_ = false;
};

}  // namespace howbig
