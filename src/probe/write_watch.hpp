// Sees which files are written where several probes could write them.
#pragma once

#include <set>

#include "order/order.hpp"

namespace howbig {

/// It cannot tell who wrote a file.
class WriteWatch {
 public:
  /// Of the first few hundred folders below the order's, of /tmp and /dev/shm unless they are a
  /// node's own, and of any folder that is made in those.
  explicit WriteWatch(const Order& order);

  /// Adds a probe's working directory.
  void follow(const Bindings& bindings);
  /// Those written and closed since the last call, from the order's folder where they are in it.
  std::set<std::string> take();

 private:
  void add(const fs::path& folder);
  void add_tree(const fs::path& root);
  void note(const fs::path& path, std::set<std::string>& files);

  const Order& order_;
  Descriptor events_;
  fs::path origin_;
  std::map<int, fs::path> folders_;
  std::set<fs::path> roots_;
  double began_;
};

}  // namespace howbig
