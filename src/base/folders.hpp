// Folders that other programs fill.
#pragma once

#include <functional>

#include "base/files.hpp"

namespace howbig {

/// Visits the entries in no order, with the open folder for calls such as fstatat. It is several
/// times cheaper than list_folder.
void for_each_name(const fs::path& folder,
                   const std::function<void(int folder, const char* name)>& visit);

/// Removes what it can, even from folders that were made read-only. It follows no link.
void remove_tree(const fs::path& path);

}  // namespace howbig
