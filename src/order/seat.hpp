#pragma once

#include <vector>

#include "base/text.hpp"

namespace howbig {

/// The part of a machine on which one probe at a time runs.
struct Seat {
  StringMap environment{};
  std::vector<unsigned> gpus{};  ///< NVML's indices.
  std::vector<int> cpus{};       ///< If empty, all that the order allows.
};

}  // namespace howbig
