#include "app/company.hpp"

#include <algorithm>

#include "study/turns.hpp"

namespace howbig {

Company::Company(const Order& order, const Record& record) {
  for (const fs::path& file : SharedWrites(order).files) {
    writes_ = true;
    // A file that --prepare and the command both name may be one that neither writes.
    if (!mentions_size(file.native()) && !file.native().starts_with(order.request.directory)) {
      shared_ = file;
    }
  }
  for (const Probe& probe : record.probes) observe(probe);
}

void Company::observe(const Probe& probe) {
  if (!probe.wrote) {
    if (!is_in_doubt() && !probe.changed_files.empty()) shared_ = probe.changed_files.front();
    if (probe.outcome == Outcome::ok) unwatched_.insert(probe.n);
    return;
  }
  if (probe.counts()) unwatched_.erase(probe.n);
  if (probe.outcome != Outcome::ok) return;
  Strings files = *probe.wrote;
  files.insert(files.end(), probe.changed_files.begin(), probe.changed_files.end());
  writes_ = writes_ || !files.empty();
  for (const auto& [n, earlier] : watched_) {
    const auto both = std::ranges::find_first_of(files, earlier);
    if (n != probe.n && both != files.end()) shared_ = *both;
  }
  watched_[probe.n] = std::move(files);
}

std::optional<Size> Company::size_to_watch() const {
  if (!is_in_doubt() || unwatched_.empty()) return {};
  return *unwatched_.begin();
}

}  // namespace howbig
