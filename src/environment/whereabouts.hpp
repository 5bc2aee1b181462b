// Which tree of files a record belongs to, now that it may have been copied or moved.
#pragma once

#include "record/record.hpp"

namespace howbig {

/// The nearest folder above the record, or else above the current one, that is the recorded root
/// or holds the files that the order named in it. Nothing if there is no telling.
std::optional<fs::path> present_root(const Record& record);

}  // namespace howbig
