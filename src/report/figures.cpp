#include "report/figures.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "journal/summary.hpp"
#include "order/units.hpp"

namespace howbig {
namespace {

void add_once(Strings& list, const std::string& item) {
  if (std::find(list.begin(), list.end(), item) == list.end()) list.push_back(item);
}

// Runs that did not pass count as slower than any that did, so a median exists only if most passed.
Instance sum_up(const std::vector<const Probe*>& runs) {
  Instance instance{.runs = static_cast<int>(runs.size())};
  std::vector<double> seconds;
  std::vector<double> bytes;
  for (const Probe* probe : runs) {
    if (probe->outcome != Outcome::ok) {
      instance.status = outcome_name(probe->outcome);
      instance.limited_by = probe->limited_by;
      continue;
    }
    ++instance.passes;
    if (probe->seconds) seconds.push_back(*probe->seconds);
    if (probe->bytes) bytes.push_back(static_cast<double>(*probe->bytes));
  }
  if (2 * instance.passes <= instance.runs) return instance;
  instance.status = "ok";
  instance.limited_by.clear();
  instance.median_bytes = median(bytes);
  if (seconds.empty()) return instance;
  instance.min_seconds = *std::min_element(seconds.begin(), seconds.end());
  instance.max_seconds = *std::max_element(seconds.begin(), seconds.end());
  seconds.resize(seconds.size() + runs.size() - static_cast<std::size_t>(instance.passes),
                 HUGE_VAL);
  instance.median_seconds = median(seconds);
  return instance;
}

std::map<Size, Instance> by_size(const std::vector<const Record*>& records) {
  std::map<Size, std::vector<const Probe*>> runs;
  for (const Record* record : records) {
    for (const Probe& probe : record->probes) {
      if (probe.outcome != Outcome::interrupted) runs[probe.n].push_back(&probe);
    }
  }
  std::map<Size, Instance> instances;
  for (const auto& [n, probes] : runs) instances[n] = sum_up(probes);
  return instances;
}

std::map<Size, Instance> fixed_instances(const Part& part) {
  std::map<Size, Instance> all =
      part.record ? by_size({&*part.record}) : std::map<Size, Instance>();
  if (part.cell.name.empty()) return all;
  std::map<Size, Instance> fixed;
  std::string overran;
  for (const Size n : part.cell.instances) {
    Instance& instance = fixed[n] = all[n];
    if (instance.runs == 0 && !overran.empty()) instance = {"inferred", overran};
    if (instance.runs == 0 && overran.empty() && !part.error.empty()) instance.status = "error";
    if (instance.passes == 0 && !instance.limited_by.empty()) overran = instance.limited_by;
  }
  return fixed;
}

Result limit_of(const Part& part) {
  if (!part.record) return {.status = part.error.empty() ? "pending" : "error"};
  Result result = standing(*part.record);
  result.next.reset();
  if (result.status != "unfinished") result.reason.clear();
  return result;
}

void add_measurements(Series& series, const std::vector<const Record*>& records) {
  std::vector<Trial> trials;
  for (const Record* record : records) {
    for (Trial& trial : as_trials(record->probes)) trials.push_back(std::move(trial));
    series.budget = record->header.budget;
    const Snapshot* snapshot = record->baseline();
    if (snapshot != nullptr) add_once(series.hardware, hardware_summary(*snapshot));
  }
  series.measured = by_size(records);
  for (const char* resource : {"time", "memory"}) {
    if (const auto growth = fit_growth(trials, resource)) series.growth[resource] = *growth;
  }
}

void add_notes(Figures& figures, const Collection& parts) {
  Strings budgets;
  Strings machines;
  const Snapshot* first = nullptr;
  for (const Part& part : parts) {
    if (!part.record) continue;
    if (!part.record->header.budget.empty()) {
      add_once(budgets, format_budget(part.record->header.budget));
    }
    const Snapshot* snapshot = part.record->baseline();
    if (snapshot == nullptr) continue;
    add_once(machines, hardware_summary(*snapshot));
    if (first == nullptr) first = snapshot;
    if (figures.mixed_hardware || snapshot->id == first->id) continue;
    for (const FactChange& change : fact_changes(*first, *snapshot)) {
      figures.mixed_hardware = figures.mixed_hardware || is_hardware(change.name);
    }
  }
  if (!budgets.empty()) {
    figures.notes.push_back((budgets.size() == 1 ? "Budget: " : "Budgets differ: ") +
                            join(budgets, "; ") + ".");
  }
  if (figures.mixed_hardware) {
    figures.notes.push_back(
        "Mixed hardware, so the figures are not comparable: " + join(machines, "; ") + ".");
  } else if (!machines.empty()) {
    figures.notes.push_back("Machine: " + machines.front() + ".");
  }
  for (const Series& series : figures.series) {
    const auto contradicts = [&](const auto& instance) {
      return series.limit && series.limit->over && instance.first >= series.limit->over &&
             instance.second.status == "ok";
    };
    if (const auto found =
            std::find_if(series.instances.rbegin(), series.instances.rend(), contradicts);
        found != series.instances.rend()) {
      figures.notes.push_back(fmt::format(
          "{} on {}: size {} fitted as an instance, though size {} did not in the search.",
          series.tool, series.model, found->first, *series.limit->over));
    }
  }
  for (const std::string& message : check_agreement(parts).warnings) {
    figures.notes.push_back(message + ".");
  }
}

}  // namespace

std::optional<double> median(std::vector<double>& values) {
  if (values.empty()) return {};
  std::sort(values.begin(), values.end());
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

Figures gather(const Collection& parts) {
  Figures figures;
  std::map<std::pair<std::string, std::string>, std::size_t> positions;
  std::vector<std::vector<const Record*>> records;
  for (const Part& part : parts) {
    const auto [position, is_new] =
        positions.emplace(std::pair(part.cell.model, part.cell.tool), records.size());
    if (is_new) {
      figures.series.push_back({part.cell.tool, part.cell.model});
      records.emplace_back();
      add_once(figures.tools, part.cell.tool);
      add_once(figures.models, part.cell.model);
    }
    Series& series = figures.series[position->second];
    if (part.record) records[position->second].push_back(&*part.record);
    if (part.cell.kind != kInstances) series.limit = limit_of(part);
    if (part.cell.kind == kInstances || part.cell.name.empty()) {
      series.instances = fixed_instances(part);
    }
  }
  for (std::size_t i = 0; i < records.size(); ++i) add_measurements(figures.series[i], records[i]);
  add_notes(figures, parts);
  return figures;
}

}  // namespace howbig
