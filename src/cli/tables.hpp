// What the commands that read a user's own table have in common.
#pragma once

#include "journal/record.hpp"

namespace howbig {

/// A table as a record that has no folder.
Record table_record(const fs::path& path, const Amounts& budget, Strings& warnings);

}  // namespace howbig
