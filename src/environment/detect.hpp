// Facts that the kernel gives to anyone. What cannot be read is left out.
#pragma once

#include "base/files.hpp"
#include "environment/facts.hpp"

namespace howbig {

/// Adds a fact, as a number if its text is a whole one. An empty or missing value adds nothing.
void note(Facts& facts, const std::string& name, const std::optional<std::string_view>& value,
          std::string_view source = "detected");

/// host.* and system.*, from the /proc, /sys and /etc under `root`.
void detect_machine(Facts& facts, const fs::path& root = "/");

/// process.*: affinity, cgroup limits and resource limits.
void detect_process(Facts& facts);

/// The facts that move: load, frequency_mhz and temperature_c.
std::map<std::string, Scalar, std::less<>> current_conditions(int cpu);

}  // namespace howbig
