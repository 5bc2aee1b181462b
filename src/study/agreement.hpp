// Whether a study's tools report the same on the metrics that it wants them to agree on.
#pragma once

#include "study/collection.hpp"

namespace howbig {

struct Agreement {
  bool holds = true;
  Strings warnings{};        ///< Where tools differ, and where one gave nothing to check.
  std::size_t compared = 0;  ///< The results that at least two tools reported.
};

Agreement check_agreement(const Collection& parts);

}  // namespace howbig
