#include "record/checksums.hpp"

#include <set>

namespace howbig {

std::string ChecksumComparison::complaint() const {
  if (different.empty()) return {};
  return join(different, ", ") + (different.size() == 1 ? " differs" : " differ") +
         (only_timings
              ? " (only in lines that look like timings: choose the others with --checksum-lines)"
              : "");
}

ChecksumComparison compare_checksums(const Probe& a, const Probe& b) {
  ChecksumComparison result;
  std::set<std::string> names;
  for (const Probe* probe : {&a, &b}) {
    for (const auto& [name, value] : probe->checksums) names.insert(name);
  }
  for (const std::string& name : names) {
    const bool same = a.checksums.contains(name) && b.checksums.contains(name) &&
                      a.checksums.at(name) == b.checksums.at(name);
    (same ? result.equal : result.different).push_back(name);
  }
  if (names.contains("lines") || names.contains("stderr_lines") || a.stdout_sha256.empty()) {
    return result;
  }

  const bool timings =
      !a.stdout_untimed_sha256.empty() && a.stdout_untimed_sha256 == b.stdout_untimed_sha256;
  if (a.stdout_sha256 == b.stdout_sha256) {
    result.equal.emplace_back("stdout");
  } else if (!timings || names.empty()) {
    result.different.emplace_back("stdout");
    result.only_timings = timings;
  }
  return result;
}

}  // namespace howbig
