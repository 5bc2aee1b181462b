// Notes which of the files that an order names belong to one probe, and which that probe wrote.
#pragma once

#include <map>
#include <string>

#include "order/named_files.hpp"
#include "record/probe.hpp"

namespace howbig {

class FileWatch {
 public:
  /// Made before the probe. The order and the bindings must outlive it.
  FileWatch(const Order& order, const Bindings& bindings);

  void before_target(Probe& probe);
  void after_target(Probe& probe);

 private:
  /// Whether a file that is the same for all probes differs from when it was last looked at.
  bool touched(const NamedFile& file);

  const Order& order_;
  const Bindings& bindings_;
  std::map<std::string, Stamp> stamps_;
  std::map<std::string, Stamp> old_outputs_;
};

}  // namespace howbig
