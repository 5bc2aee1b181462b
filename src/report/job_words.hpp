// How a job stands, in a line.
#pragma once

#include "study/collection.hpp"

namespace howbig {

/// "1000..1500", "1000..", or empty.
std::string format_bracket(std::optional<Size> largest, std::optional<Size> over);
/// Of a record that has no result yet.
Bracket bracket_of(const Record& record);
/// "bound in 1000..1500", or empty.
std::string bracket_in_words(const Record& record);
/// "solved 3 of 4, 1 failed"
std::string files_in_words(const Parts& parts);
std::string result_text(const Result& result);
/// Its result, or how far it is.
std::string detail_of(const Part& part);

/// How a job stands, in a reader's terms: a failed search is not "done".
std::string state_in_words(const Part& part);
/// Why it failed, or how far it is; or empty. It quotes the target only if it may.
std::string reason_in_words(const Part& part, bool with_output);

}  // namespace howbig
