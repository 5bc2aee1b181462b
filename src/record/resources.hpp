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

/// For a duration whose name says its unit: the seconds in one of those.
inline std::optional<double> seconds_per_unit(std::string_view name) {
  if (!is_duration(name)) return {};
  for (const auto& [ending, seconds] : {std::pair{"_ms", 1e-3},
                                        {"_us", 1e-6},
                                        {"_ns", 1e-9},
                                        {"seconds", 1},
                                        {"time", 1},
                                        {resource::kCpu, 1}}) {
    if (name.ends_with(ending)) return seconds;
  }
  return {};
}

}  // namespace howbig
