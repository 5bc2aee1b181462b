// What processes have mapped, and how much memory that is when each page counts once.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string_view>

#include "base/process_tree.hpp"

namespace howbig {

struct FileId {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  auto operator<=>(const FileId&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// The device of System V segments, whose ids may equal the inodes of memfds.
inline constexpr std::uint64_t kSegmentDevice = ~std::uint64_t{0};

using BytesByFile = std::map<FileId, double>;

struct Mapping {
  std::optional<FileId> file{};
  std::uint64_t offset = 0, length = 0;
  bool shared = false, writable = false;
};

/// A line of /proc/PID/maps.
Mapping parse_mapping(std::string_view line);

/// Whether its resident size may count many pages twice, as for a ring buffer or a moving
/// collector.
bool maps_pages_twice(pid_t thread);

/// The tree's resident pages together with those of the files that it `holds`. This takes the
/// kernel about 10 ms a GiB, so `go_on` is asked after each process, and may end it with nothing.
std::optional<double> bytes_counted_once(const ProcessTree& tree, const BytesByFile& holds,
                                         const std::function<bool()>& go_on);

}  // namespace howbig
