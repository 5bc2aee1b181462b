// Whether records that stand side by side measured the same program on the same kind of machine.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "study/collection.hpp"

namespace howbig {

bool hardware_differs(const std::vector<const Record*>& records);

/// The executable and named files that differ between records of one tool, as "target.file.NAME",
/// each with the parts that used it.
std::map<std::string, Parts> differing_files(const Parts& parts);

}  // namespace howbig
