// The records in a folder, and what tells them apart.
#pragma once

#include "study/collection.hpp"

namespace howbig {

struct ListedRecord {
  fs::path folder;
  Collection parts{};  ///< Several for a study.
  bool is_study = false;
  std::string error{};  ///< If it cannot be read.
  Pairs differences{};  ///< Its command, options and facts, where other searches have others.
  Pairs declared{};
};

struct Listing {
  std::vector<ListedRecord> records;
};

/// Those up to two levels down. None if the folder is a record itself.
Listing list_records(const fs::path& folder);

}  // namespace howbig
