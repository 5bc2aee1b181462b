// Whether a study's tools report the same on the metrics that it wants them to agree on.
#pragma once

#include <set>

#include "study/collection.hpp"

namespace howbig {

struct Agreement {
  Strings warnings{};        ///< Where tools differ, and where one gave nothing to check.
  std::size_t compared = 0;  ///< The results that at least two tools reported.
  std::size_t agreed = 0;    ///< Of those.
  std::map<std::string, std::set<Subject>> disputed{};  ///< By model, and without seeds.

  bool holds() const { return disputed.empty(); }
};

Agreement check_agreement(const Collection& parts);

}  // namespace howbig
