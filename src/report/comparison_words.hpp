// A comparison, in words.
#pragma once

#include "report/compare.hpp"

namespace howbig {

/// Each is a label, which is empty where the last goes on, and a line.
std::vector<Strings> comparison_rows(const PairComparison& pair);
std::string conclusion_of(const std::vector<PairComparison>& pairs);

}  // namespace howbig
