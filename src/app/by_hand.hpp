// A search with a person at the wheel: what is believed and suggested, and one run of any size.
#pragma once

#include "app/search.hpp"
#include "study/collection.hpp"

namespace howbig {

struct Advice {
  Bracket bracket{};
  std::optional<Forecast> belief{};
  std::optional<Size> suggested{};  ///< Nothing once the search has ended.
  std::string reason{};
  bool is_random = false;  ///< Then no run proves anything.
};

/// One that has not begun has only its order.
Record record_or_order(const Part& search);

Advice advice_on(const Record& search);

/// What a run of that size would probably use, in a sentence. Throws UserError if the order does
/// not allow the size.
std::string likely_cost(const Record& search, Size n);

/// Throws UserError unless the study has such a search.
const Cell& search_named(const StudyPlan& plan, const std::string& job);

/// The probe is like any other in the record. `job` is empty unless the folder holds a study.
Answer probe_by_hand(const fs::path& folder, const std::string& job, Size n, bool on_slurm,
                     Context& context);

}  // namespace howbig
