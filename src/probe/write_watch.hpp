// Sees which files a probe writes where other probes could write them too.
#pragma once

#include "order/order.hpp"

namespace howbig {

/// It cannot tell who wrote a file, so no other probe may be running.
class WriteWatch {
 public:
  /// Of /tmp, and the first few hundred folders below the order's and the working directory.
  WriteWatch(const Order& order, const Bindings& bindings);

  /// Those written and closed since, from the order's folder where they are in it.
  Strings files() const;

 private:
  void add(const fs::path& folder);
  void add_tree(const fs::path& root);

  Descriptor events_;
  fs::path origin_;
  std::map<int, fs::path> folders_;
};

}  // namespace howbig
