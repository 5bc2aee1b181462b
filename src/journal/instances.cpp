#include "journal/instances.hpp"

#include <algorithm>

namespace howbig {
namespace {

struct Count {
  int passes = 0;
  int overruns = 0;
  int failures = 0;
};

std::map<Size, Count> count_runs(const Record& record) {
  std::map<Size, Count> counts;
  for (const Probe& probe : record.probes) {
    Count& count = counts[probe.n];
    count.passes += probe.outcome == Outcome::ok ? 1 : 0;
    count.overruns += is_overrun(probe.outcome) ? 1 : 0;
    count.failures += probe.outcome == Outcome::failed ? 1 : 0;
  }
  return counts;
}

}  // namespace

int runs_at(const Record& record, Size n) {
  return static_cast<int>(std::count_if(
      record.probes.begin(), record.probes.end(),
      [&](const Probe& probe) { return probe.n == n && probe.outcome != Outcome::interrupted; }));
}

std::vector<Size> skipped_instances(const Cell& cell, const Record& record) {
  auto counts = count_runs(record);
  std::vector<Size> inferred;
  bool beyond = false;
  for (const Size n : cell.instances) {
    const Count& count = counts[n];
    if (beyond && count.passes + count.overruns + count.failures == 0) inferred.push_back(n);
    beyond = beyond || (count.overruns > 0 && count.passes == 0);
  }
  return inferred;
}

std::vector<Size> instances_left(const Cell& cell, const Record& record) {
  auto counts = count_runs(record);
  const std::vector<Size> inferred = skipped_instances(cell, record);
  std::vector<Size> left;
  for (const Size n : cell.instances) {
    const Count& count = counts[n];
    const int runs = count.passes + count.overruns + count.failures;
    // Repeating a run that has never passed would cost the whole budget each time, for no timing.
    const bool wanted = runs == 0 || (count.passes > 0 && runs < cell.repeats);
    if (wanted && !std::binary_search(inferred.begin(), inferred.end(), n)) left.push_back(n);
  }
  return left;
}

bool is_complete(const Cell& cell, const Record& record) {
  return record.result && record.result->is_final() && instances_left(cell, record).empty();
}

}  // namespace howbig
