// How a search or a study stands, live or finished.
#pragma once

#include <variant>

#include "app/listing.hpp"
#include "app/search.hpp"
#include "study/agreement.hpp"

namespace howbig {

struct StudyStanding {
  fs::path folder;
  Collection parts;
  Agreement agreement;
  Strings warnings;  ///< Those of every part, under its name, and those of the agreement.
  bool is_of_a_command = false;  ///< `run` made it, and prints its bounds.
};

StudyStanding standing_of(const fs::path& folder, const std::vector<Cell>& cells);
std::variant<Answer, StudyStanding, Listing> status_of(const fs::path& folder);

struct ProbeInFull {
  Probe probe;
  std::vector<std::pair<std::string, std::string>> output;  ///< What is kept of each stream.
};

/// Probes are numbered from 1.
ProbeInFull probe_of(const Record& record, Size index);

}  // namespace howbig
