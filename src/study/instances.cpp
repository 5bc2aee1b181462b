#include "study/instances.hpp"

#include <algorithm>

#include "order/order.hpp"

namespace howbig {

std::vector<Subject> subjects_of(const Cell& cell) {
  std::vector<Subject> subjects;
  subjects.reserve(cell.instances.size());
  for (const Size n : cell.instances) subjects.push_back({n});
  for (const std::string& file : cell.files) subjects.push_back({.file = file});
  return subjects;
}

// By each size's first run, so that later rounds do not change what is skipped.
std::vector<Size> skipped_instances(const Cell& cell, const Record& record) {
  constexpr int kOverrunsInARow = 2;
  if (cell.request.settings.contains("chance")) return {};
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

std::vector<Subject> instances_left(const Cell& cell, const Record& record, int round) {
  std::map<Subject, std::pair<int, bool>> runs;  // How many, and whether any passed.
  for (const Probe& probe : record.probes) {
    auto& [count, has_passed] = runs[{.n = probe.n, .file = probe.file}];
    count += probe.counts() ? 1 : 0;
    has_passed = has_passed || probe.outcome == Outcome::ok;
  }
  const std::vector<Size> skipped = skipped_instances(cell, record);
  const bool is_random = cell.request.settings.contains("chance");
  std::vector<Subject> left = subjects_of(cell);
  std::erase_if(left, [&](const Subject& subject) {
    const auto [count, has_passed] = runs[subject];
    // Repeating a run that has never passed would cost the whole budget each time, for no timing.
    const int wanted = has_passed || is_random ? cell.repeats : 1;
    return count >= (round > 0 ? std::min(wanted, round) : wanted) ||
           std::ranges::binary_search(skipped, subject.n);
  });
  return left;
}

bool is_complete(const Cell& cell, const Record& record) {
  return record.is_final() && instances_left(cell, record).empty() &&
         !can_be_sharpened(record, parse<Sitting>(cell.request.settings));
}

}  // namespace howbig
