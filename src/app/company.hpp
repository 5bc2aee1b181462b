// Whether an order's probes may run side by side: no two may share a file that either writes.
//
// Which files they write is found by experiment. Two sizes run alone, and a file that both write is
// one that all would. Larger sizes may write others, so later probes are watched as well.
#pragma once

#include "order/order.hpp"
#include "record/record.hpp"

namespace howbig {

class Company {
 public:
  Company(const Order& order, const Record& record);

  /// `beside` are the sizes that were in flight with it. If there were any, what was written is not
  /// known to be its own, and is only kept if it makes the probe `contested`.
  void observe(Probe& probe, const std::set<Size>& beside);
  /// A cheap size that has fitted, if the search is past such sizes and one is still to be watched.
  std::optional<Size> size_to_watch() const;

  const std::optional<std::string>& shared_file() const { return shared_; }
  bool is_welcome() const { return !shared_ && !is_in_doubt(); }
  /// Two runs of one size would share even the files that are named after it.
  bool may_be_of_one_size() const { return !writes_; }

 private:
  bool is_in_doubt() const { return !shared_ && watched_.size() < 2; }
  void learn(const Probe& probe);
  bool has_one_writer(const std::string& file, Size n, const std::set<Size>& beside) const;

  std::set<Size> watched_;
  std::set<Size> unwatched_;
  std::map<std::string, Size> writers_;  // Of the files that were written by a size alone.
  std::set<std::string> contested_;
  std::optional<std::string> shared_;
  bool writes_ = false;
};

}  // namespace howbig
