// What records would hold if their budget had been lower.
#pragma once

#include "study/collection.hpp"

namespace howbig {

/// Changes no file. Throws UserError if a limit is higher than a record's own.
void judge_at(Collection& parts, const Amounts& limits);

}  // namespace howbig
