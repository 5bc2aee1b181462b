// Presents one search: the answer on standard output, and a summary for people.
#pragma once

#include "app/status.hpp"
#include "app/tables.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"

namespace howbig {

Exit exit_for(const Result& result);

/// The summary unless --quiet, and the warnings, on standard error.
void say_summary(const Answer& answer, const Display& display);
/// That, and then the answer.
Exit show(const Answer& answer, const Display& display);
/// Exits with the highest status that any of the series would.
Exit show(const std::vector<SeriesAnswer>& answers, const Display& display);

void show_status(const Answer& answer, const Display& display);
Exit show(const Preview& preview, const fs::path& out, const Display& display);
Exit show(const ProbeInFull& full, const Display& display);
Exit show(const Snapshot& snapshot, const Display& display);

}  // namespace howbig
