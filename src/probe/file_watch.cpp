#include "probe/file_watch.hpp"

#include <sys/stat.h>

#include "base/sha256.hpp"

namespace howbig {

FileWatch::FileWatch(const Order& order, StringMap hashes)
    : order_(order), hashes_(std::move(hashes)) {
  for (const NamedFile& file : named_files(order_, first_bindings(order_))) touched(file);
}

FileWatch::Stamp FileWatch::stamp_of(const fs::path& path) {
  struct stat status {};
  ::stat(path.c_str(), &status);
  return {status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

bool FileWatch::touched(const NamedFile& file) {
  const Stamp stamp = stamp_of(file.path);
  return !file.varies && std::exchange(stamps_[file.key], stamp) != stamp;
}

void FileWatch::insist_unchanged(const NamedFile& file) const {
  const auto known = hashes_.find(file.key);
  if (file.role == NamedFile::Role::argument || known == hashes_.end()) return;
  if (sha256_of_file(file.path) == known->second) return;
  refuse(
      "{} changed during the search, so its probes no longer measure one thing; start a new "
      "search, with --from this one to save time",
      file.path.string());
}

void FileWatch::before_probe(const Bindings& bindings) {
  for (const NamedFile& file : named_files(order_, bindings)) {
    if (touched(file)) insist_unchanged(file);
  }
  for (const std::string& name : order_.output_files) {
    old_outputs_[name] = stamp_of(order_.working_directory(bindings) / bindings.fill(name));
  }
}

void FileWatch::before_target(const Bindings& bindings, Probe& probe) {
  for (const NamedFile& file : named_files(order_, bindings)) {
    const bool prepared = touched(file);
    if (prepared) {
      probe.changed_files.push_back(file.key);
      hashes_.erase(file.key);
    }
    if (!prepared && !file.varies) continue;
    if (const auto hash = sha256_of_file(file.path)) probe.files[file.key] = *hash;
  }
}

void FileWatch::after_target(const Bindings& bindings, Probe& probe) {
  for (const NamedFile& file : named_files(order_, bindings)) {
    if (!touched(file)) continue;
    insist_unchanged(file);
    if (file.role == NamedFile::Role::argument) probe.changed_files.push_back(file.key);
  }
  for (const std::string& name : order_.output_files) {
    const fs::path path = order_.working_directory(bindings) / bindings.fill(name);
    // One that an earlier probe left behind says nothing about this one.
    if (stamp_of(path) == old_outputs_[name]) continue;
    if (const auto hash = sha256_of_file(path)) {
      probe.checksums["file:" + file_label(order_, name)] = *hash;
    }
  }
}

}  // namespace howbig
