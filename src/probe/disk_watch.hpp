// Tells a run that failed for want of disk space from one that failed by itself.
#pragma once

#include <string_view>
#include <vector>

#include "base/files.hpp"

namespace howbig {

class DiskWatch {
 public:
  /// Made before a probe, of the folders that it may write to.
  explicit DiskWatch(const std::vector<fs::path>& folders);

  /// Whether a disk that had room is nearly full now.
  bool filled() const;
  /// Whether a disk was filled, has no room at all, or was full by the run's own account: it may
  /// have removed what it wrote.
  bool explains_failure(std::string_view output) const;

 private:
  std::vector<fs::path> roomy_;
  std::vector<fs::path> cramped_;
};

}  // namespace howbig
