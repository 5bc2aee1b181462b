// Keeps track of the files that an order names: which belong to one probe, which a probe writes,
// and whether the program or its input changes under a running search.
#pragma once

#include <map>
#include <string>
#include <tuple>

#include "order/named_files.hpp"
#include "probe/probe.hpp"

namespace howbig {

class FileWatch {
 public:
  /// The order must outlive it. `hashes` are those of the snapshot, by NamedFile::key.
  FileWatch(const Order& order, StringMap hashes);

  /// These throw UserError if the executable or an input is no longer what the search began with.
  void before_probe(const Bindings& bindings);
  void before_target(const Bindings& bindings, Probe& probe);
  void after_target(const Bindings& bindings, Probe& probe);

 private:
  using Stamp = std::tuple<std::uint64_t, std::int64_t, std::int64_t, std::int64_t>;
  static Stamp stamp_of(const fs::path& path);
  /// Whether a file that is the same for all probes differs from when it was last looked at.
  bool touched(const NamedFile& file);
  void insist_unchanged(const NamedFile& file) const;

  const Order& order_;
  std::map<std::string, Stamp> stamps_;
  std::map<std::string, Stamp> old_outputs_;
  StringMap hashes_;
};

}  // namespace howbig
