// What a budget limits, and what else a run can run out of.
#pragma once

#include <string_view>

#include "howbig/search.hpp"

namespace howbig {

namespace resource {
inline constexpr const char* kMachineMemory = "machine_memory";
inline constexpr const char* kProgramLimit = "program_limit";
}  // namespace resource

inline bool is_bytes(std::string_view name) {
  return name == resource::kMemory || name == resource::kGpuMemory ||
         name == resource::kMachineMemory;
}

/// Whether the target reports it, rather than howbig measuring it.
inline bool is_metric(std::string_view name) {
  return name != resource::kTime && name != resource::kCpu && name != resource::kProgramLimit &&
         !is_bytes(name);
}

}  // namespace howbig
