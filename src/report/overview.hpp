// What a reader should be told first.
#pragma once

#include "report/figures.hpp"
#include "typeset/grid.hpp"

namespace howbig {

/// Who gets furthest, solves most or is fastest, in sentences.
Strings findings(const Figures& figures, const Grid& limits, const Grid& files,
                 const Grid& instances);

/// How a job stands, in a reader's terms: a failed search is not "done".
std::string state_in_words(const Part& part);
/// Why it failed, or how far it is; or empty. It quotes the target only if it may.
std::string reason_in_words(const Part& part, bool with_output);

}  // namespace howbig
