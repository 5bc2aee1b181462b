// What a probe leaves outside its record when howbig and its supervisor are killed together.
//
// It all bears a mark made from the identity of the record's folder on its disk. A copy of the
// record has another mark, and the record's lock says that no live search has this one.
#pragma once

#include <cstdint>

#include "base/files.hpp"

namespace howbig {

/// How the name of every probe's TMPDIR begins.
inline constexpr const char* kTemporaryPrefix = "hb-";

class Remains {
 public:
  /// Kills the processes and removes the temporary folders of the record's earlier probes. The
  /// caller holds the record's lock, and has no probe of it running on that Slurm node, or without
  /// one.
  Remains(const fs::path& record, std::string_view node);

  /// For Launch::mark.
  std::uint64_t mark() const { return mark_; }
  /// A name that is short enough to have sockets below it, in the user's TMPDIR or else /tmp.
  fs::path name_temporary_folder() const;

 private:
  void kill_marked() const;
  void remove_temporary_folders() const;

  Descriptor record_;  // While it is open, no other folder can get its identity.
  std::uint64_t mark_;
  std::string folder_prefix_;
  fs::path temporary_root_;
};

}  // namespace howbig
