// Notes which of the files that an order names belong to one probe, and which that probe wrote.
#pragma once

#include <map>
#include <string>

#include "order/named_files.hpp"
#include "record/probe.hpp"

namespace howbig {

class FileWatch {
 public:
  /// The order must outlive it.
  explicit FileWatch(const Order& order) : order_(order) {}

  void before_probe(const Bindings& bindings);
  void before_target(const Bindings& bindings, Probe& probe);
  void after_target(const Bindings& bindings, Probe& probe);

 private:
  /// Whether a file that is the same for all probes differs from when it was last looked at.
  bool touched(const NamedFile& file);

  const Order& order_;
  std::map<std::string, Stamp> stamps_;
  std::map<std::string, Stamp> old_outputs_;
};

}  // namespace howbig
