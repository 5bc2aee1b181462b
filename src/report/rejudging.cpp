#include "report/rejudging.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "order/units.hpp"
#include "report/summary.hpp"

namespace howbig {
namespace {

void stop_at(Probe& probe, const Amounts& limits) {
  if (!probe.counts()) return;
  const Amounts used = probe.used();
  for (const auto& [resource, limit] : limits) {
    const auto amount = used.find(resource);
    if (amount == used.end() && probe.outcome == Outcome::ok) {
      refuse("probe {} has no reading of {}, so it cannot be judged by that", probe.index,
             resource);
    }
    if (amount == used.end() || amount->second <= limit || is_overrun(probe.outcome)) continue;
    probe.completed = probe.outcome == Outcome::ok;
    probe.outcome = overrun_of(resource);
    probe.limited_by = resource;
    probe.rule = Rule::limit;
    probe.line.clear();
  }
}

// Returns whether its budget is now another.
bool lower_to(Record& record, const Amounts& limits) {
  Amounts& budget = record.header.budget;
  const Amounts as_run = budget;
  for (const auto& [resource, limit] : limits) {
    if (budget.contains(resource) && limit > budget.at(resource)) {
      refuse("{} was run within {}, so it says nothing of more; give a lower budget",
             record.folder.string(), format_budget(budget));
    }
    budget[resource] = limit;
  }
  if (budget == as_run) return false;
  within(record.folder.string(), [&] {
    for (Probe& probe : record.probes) stop_at(probe, limits);
  });
  record.restore_overruns();
  return true;
}

}  // namespace

void judge_at(Collection& parts, const Amounts& limits) {
  std::map<std::pair<std::string, std::string>, std::vector<Probe>> instances;
  std::vector<Part*> searches;
  for (Part& part : parts) {
    if (!part.record || !lower_to(*part.record, limits)) continue;
    if (part.cell.kind == Kind::instances) {
      instances[{part.cell.model, part.cell.tool}] = part.record->probes;
    } else if (part.record->result) {
      searches.push_back(&part);
    }
  }
  // A search that its instances have guided has few small runs of its own.
  for (Part* search : searches) {
    Record& record = *search->record;
    Record all = record;
    std::ranges::move(instances[{search->cell.model, search->cell.tool}],
                      std::back_inserter(all.probes));
    record.result = summarise_forecast(all, problem_of(all));
    record.result->probes = static_cast<int>(record.probes.size());
    record.result->spent_seconds = record.spent();
  }
}

}  // namespace howbig
