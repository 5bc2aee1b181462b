// Facts that other programs and files can tell. A describer only reads.
#pragma once

#include "base/files.hpp"
#include "base/spawn.hpp"
#include "environment/facts.hpp"

namespace howbig {

/// The top of the git checkout that holds a folder.
std::optional<fs::path> checkout_root(const fs::path& folder);

/// target.git.*
void describe_git(Facts& facts, const fs::path& folder);
/// target.cmake.*, from a CMakeCache.txt beside the executable or a little above it.
void describe_cmake(Facts& facts, const fs::path& executable);
/// host.gpu.* and system.gpu_driver
void describe_gpus(Facts& facts);
/// The user's own: NAME for its output, or NAME.KEY if every line of that is KEY=VALUE.
void describe_with(Snapshot& snapshot, const std::string& name, const Launch& launch);

}  // namespace howbig
