// Finds the files that live in memory: on a tmpfs, memfds, System V segments and the like.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "base/files.hpp"
#include "base/text.hpp"
#include "supervisor/mappings.hpp"

struct stat;

namespace howbig {

struct Sighting {
  FileId id{};
  double bytes = 0;        ///< Of its pages.
  double length = 0;       ///< Of its content.
  double modified_at = 0;  ///< On the real-time clock.
  uid_t owner = 0;
  bool named = true;
  bool writable = false;  ///< Through the descriptor by which it was found.
  pid_t creator = 0;      ///< Of a segment.
  std::string path{};     ///< By which it was found, which may be a link in /proc.
};

using OnSighting = std::function<void(const Sighting&)>;

Sighting sighting_of(const struct stat& status, std::string path);
/// A regular file, through any links.
std::optional<Sighting> sight(const std::string& path);

class ShmemCensus {
 public:
  /// Nothing if the folder is on a disk, and nothing of what is mounted below it. A folder that is
  /// too large to search the first time, such as a data set, is left out for good.
  void in_folder(const fs::path& root, const OnSighting& on_sighting);
  void open_in(pid_t thread, const OnSighting& on_sighting);
  static void segments(const OnSighting& on_sighting);

  bool lives_in_memory(const Sighting& file);

 private:
  std::map<std::uint64_t, bool> in_memory_;  // By device.
  std::map<fs::path, bool> roots_;           // Whether each is in memory.
  std::set<std::string> too_large_;
};

}  // namespace howbig
