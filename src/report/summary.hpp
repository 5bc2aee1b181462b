// Derives a result from a record's probes.
#pragma once

#include "record/record.hpp"

namespace howbig {

/// Of time, memory and whatever the budget limits.
std::map<std::string, Growth> growth_laws(const std::vector<Trial>& trials, Amounts budget);
Tally tally(const Record& record);
Problem problem_of(const Record& record);

Result summarise(const Record& record, const Problem& problem, const Decision& decision);

/// The result of a forecast: the proof if the probes happen to hold one, else an estimate.
Result summarise_forecast(const Record& record, const Problem& problem);

/// The recorded result or, for a record that has none yet, how it stands.
Result standing(const Record& record);

/// For a record that nobody is writing to: the size that was in flight, if howbig died with one.
std::optional<std::string> lost_probe_text(const Record& record);

/// Why a probe failed, in a few words.
std::string failure_text(const Probe& probe);

/// The seconds that each probe took to start, if that was most of a search that --preload may
/// serve.
std::optional<double> avoidable_start_up(const Record& record);

/// "2 CPUs", if each probe had only a part of the machine. Otherwise empty.
std::string share_of_machine(const Record& record);

}  // namespace howbig
