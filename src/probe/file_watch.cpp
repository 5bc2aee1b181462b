#include "probe/file_watch.hpp"

#include <algorithm>

#include "base/sha256.hpp"

namespace howbig {

bool FileWatch::touched(const NamedFile& file) {
  const Stamp stamp = stamp_of(file.path);
  return !file.varies && std::exchange(stamps_[file.key], stamp) != stamp;
}

FileWatch::FileWatch(const Order& order, const Bindings& bindings)
    : order_(order), bindings_(bindings) {
  for (const NamedFile& file : named_files(order_, bindings_)) touched(file);
  for (const std::string& name : order_.output_files) {
    old_outputs_[name] = stamp_of(order_.working_directory(bindings_) / bindings_.fill(name));
  }
}

void FileWatch::before_target(Probe& probe) {
  for (const NamedFile& file : named_files(order_, bindings_)) {
    const bool prepared = touched(file);
    if (prepared) probe.changed_files.push_back(file.key);
    if (!prepared && !file.varies) continue;
    if (const auto hash = sha256_of_file(file.path)) probe.files[file.key] = *hash;
  }
}

void FileWatch::after_target(Probe& probe) {
  for (const NamedFile& file : named_files(order_, bindings_)) {
    if (touched(file) && !std::ranges::contains(probe.changed_files, file.key)) {
      probe.changed_files.push_back(file.key);
    }
  }
  for (const std::string& name : order_.output_files) {
    const fs::path path = order_.working_directory(bindings_) / bindings_.fill(name);
    // One that an earlier probe left behind says nothing about this one.
    if (stamp_of(path) == old_outputs_[name]) continue;
    if (const auto hash = sha256_of_file(path)) {
      probe.checksums["file:" + file_label(order_, name)] = *hash;
    }
  }
}

}  // namespace howbig
