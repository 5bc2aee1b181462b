// Stops the work on a record, whoever started it. What has been measured stays.
#pragma once

#include "app/context.hpp"

namespace howbig {

/// With `only`, just those jobs of a study. Returns whether anything was running or queued, and
/// throws UserError if something still runs.
bool stop_work(const fs::path& folder, const Strings& only, Observer& observer);

}  // namespace howbig
