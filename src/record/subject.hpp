// What a probe is run on. Runs are alike, and can be compared, only if this is the same.
#pragma once

#include <string>

#include "howbig/search.hpp"

namespace howbig {

struct Subject {
  Size n = 0;
  std::string seed{};  ///< Under --chance, where each run has its own.
  std::string file{};  ///< Under --files, which have no size.

  auto operator<=>(const Subject&) const = default;  // NOLINT(modernize-use-nullptr)
  /// "n=5", "n=5, seed 7", or the file. `size` stands before a size.
  std::string text(const std::string& size = "n=") const {
    return file.empty() ? size + std::to_string(n) + (seed.empty() ? "" : ", seed " + seed) : file;
  }
};

}  // namespace howbig
