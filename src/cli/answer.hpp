// Presents a result: the answer on standard output, and a summary for people.
#pragma once

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "record/record.hpp"

namespace howbig {

std::string summary_text(const Record& record, const Result& result, Stream stream);

/// The summary unless --quiet, and the warnings, on standard error.
void say_summary(const Arguments& arguments, const Record& record, const Result& result);

/// That, and then the answer. Returns the exit status.
int answer(const Arguments& arguments, const Record& record, const Result& result);

}  // namespace howbig
