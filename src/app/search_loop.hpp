// Plan, probe, record.
#pragma once

#include "app/session.hpp"

namespace howbig {

/// Takes a search or a forecast from wherever its record stands to its result.
Result drive(Session& session);

}  // namespace howbig
