#include "probe/disk_watch.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/machine.hpp"
#include "base/text.hpp"

namespace howbig {
namespace {

constexpr std::array<std::string_view, 4> kFullDiskMessages{
    "no space left on device", "disk quota exceeded", "enospc", "disk is full"};

}  // namespace

DiskWatch::DiskWatch(const std::vector<fs::path>& folders) {
  for (const fs::path& folder : folders) {
    if (!disk_nearly_full(folder)) {
      roomy_.push_back(folder);
    } else if (::access(folder.c_str(), W_OK) == 0) {  // A read-only image never has room.
      cramped_.push_back(folder);
    }
  }
}

bool DiskWatch::filled() const { return std::ranges::any_of(roomy_, disk_nearly_full); }

bool DiskWatch::explains_failure(std::string_view output) const {
  const std::string text = lower(output);
  return filled() || std::ranges::any_of(cramped_, disk_full) ||
         std::ranges::any_of(kFullDiskMessages,
                             [&](std::string_view message) { return text.contains(message); });
}

}  // namespace howbig
