#include "study/instances.hpp"

#include <algorithm>

namespace howbig {

int runs_at(const Record& record, Size n) {
  return static_cast<int>(std::ranges::count_if(
      record.probes, [&](const Probe& probe) { return probe.n == n && probe.counts(); }));
}

// By each size's first run, so that later rounds do not change what is skipped.
std::vector<Size> skipped_instances(const Cell& cell, const Record& record) {
  constexpr int kOverrunsInARow = 2;
  const RunsBySize runs = record.by_size();
  std::vector<Trial> below;
  std::vector<Size> skipped;
  int overruns = 0;
  for (const Size n : cell.instances) {
    if (const auto found = runs.find(n); found != runs.end()) {
      below.push_back(*as_trial(*found->second.front()));
      overruns = below.back().fit == Fit::over ? overruns + 1 : 0;
    } else if (overruns >= kOverrunsInARow && cost_only_rises(record.header.budget, below)) {
      skipped.push_back(n);
    }
  }
  return skipped;
}

std::vector<Size> instances_left(const Cell& cell, const Record& record) {
  RunsBySize runs = record.by_size();
  const std::vector<Size> skipped = skipped_instances(cell, record);
  std::vector<Size> left;
  for (const Size n : cell.instances) {
    // Repeating a run that has never passed would cost the whole budget each time, for no timing.
    const bool passed = std::ranges::count(runs[n], Outcome::ok, &Probe::outcome) > 0;
    const bool wanted = runs[n].empty() || (passed && std::ssize(runs[n]) < cell.repeats);
    if (wanted && !std::ranges::binary_search(skipped, n)) left.push_back(n);
  }
  return left;
}

bool is_complete(const Cell& cell, const Record& record) {
  return record.is_final() && instances_left(cell, record).empty();
}

}  // namespace howbig
