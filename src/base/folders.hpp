// Folders that other programs fill.
#pragma once

#include <functional>

#include "base/files.hpp"
#include "base/text.hpp"

namespace howbig {

/// Visits the entries in no order, with the open folder for calls such as fstatat. It is several
/// times cheaper than list_folder.
void for_each_name(const fs::path& folder,
                   const std::function<void(int folder, const char* name)>& visit);

/// The files that match a pattern of the shell, in which ** stands for any folders. They are
/// sorted, and relative to `folder` if they lie in it. A dangling link counts. Throws UserError if
/// there are more than `most`, or if finding them takes a look at ten times as many names.
Strings find_files(const fs::path& folder, const fs::path& pattern, std::size_t most,
                   const std::function<bool(const fs::path& folder)>& is_avoided);

/// Removes what it can, even from folders that were made read-only. It follows no link.
void remove_tree(const fs::path& path);

/// A new folder that only the user can enter. Throws UserError.
void make_private_folder(const fs::path& path);

/// The same, among the system's temporary files.
fs::path make_temporary_folder();

/// A folder, made or yet to be, that is removed when this goes unless it is to be kept.
class OwnedFolder {
 public:
  explicit OwnedFolder(fs::path path, bool keep = false) : path_(std::move(path)), keep_(keep) {}
  ~OwnedFolder() {
    if (!keep_) remove_tree(path_);
  }
  OwnedFolder(const OwnedFolder&) = delete;
  OwnedFolder& operator=(const OwnedFolder&) = delete;

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  bool keep_;
};

}  // namespace howbig
