#include "report/instance.hpp"

#include <algorithm>
#include <cmath>

#include "order/problem.hpp"

namespace howbig {
namespace {

using Runs = std::vector<const Probe*>;

// Runs that did not pass count as dearer than any that did, so a median exists only if most passed.
std::optional<double> median_of_all(std::vector<double> passes, int others) {
  passes.resize(passes.size() + static_cast<std::size_t>(others), HUGE_VAL);
  const auto middle = median(passes);
  return middle < HUGE_VAL ? middle : std::nullopt;
}

void add_costs(Instance& instance, const Runs& runs) {
  std::map<std::string, std::vector<double>> passes;
  std::optional<Scalars> constants;
  for (const Probe* probe : runs) {
    if (probe->outcome != Outcome::ok) continue;
    for (const auto& [name, amount] : probe->used()) passes[name].push_back(amount);
    if (!constants) constants = probe->metrics;
    std::erase_if(*constants, [&](const auto& metric) {
      return !std::ranges::contains(probe->metrics, metric);
    });
  }
  for (const auto& [name, amounts] : passes) {
    const auto [least, most] = std::ranges::minmax(amounts);
    instance.readings[name] = {median_of_all(amounts, instance.runs - instance.passes), least,
                               most};
  }
  instance.constants = constants.value_or(Scalars());
}

// A collapse is the one verdict that a size owes to its neighbours.
bool fits_alone(const Runs& runs, int votes) {
  std::vector<Trial> trials;
  for (const Probe* probe : runs) trials.push_back(*as_trial(*probe));
  return verdicts(trials, votes).begin()->second == Fit::fits;
}

Instance sum_up(const Runs& runs, Fit fit, int votes) {
  Instance instance{.runs = static_cast<int>(runs.size()), .fit = fit};
  for (const Probe* probe : runs) {
    instance.passes += probe->outcome == Outcome::ok ? 1 : 0;
    if (fit != Fit::over || !is_overrun(probe->outcome)) continue;
    instance.status = probe->outcome;
    instance.limited_by = probe->limited_by;
  }
  if (fit == Fit::fits) {
    instance.status = Outcome::ok;
    add_costs(instance, runs);
  } else if (fit == Fit::failed) {
    instance.status = Outcome::failed;
    if (fits_alone(runs, votes)) instance.status = Gap::collapsed;
  }
  return instance;
}

// Where no run says anything of another, so that no planner's rule applies.
Instance sum_up_alone(const Runs& runs, double least_passes) {
  const auto passes = static_cast<double>(std::ranges::count(runs, Outcome::ok, &Probe::outcome));
  if (passes >= least_passes) return sum_up(runs, Fit::fits, 1);
  const bool has_overrun = std::ranges::any_of(runs, is_overrun, &Probe::outcome);
  Instance instance = sum_up(runs, has_overrun ? Fit::over : Fit::failed, 1);
  if (!has_overrun) instance.status = Outcome::failed;
  return instance;
}

}  // namespace

const Scalar* Instance::constant(std::string_view name) const {
  // What was not solved might have reported anything.
  if (is_random && passes < runs) return nullptr;
  const auto found = constants.find(name);
  return found != constants.end() ? &found->second : nullptr;
}

std::optional<Scalar> Instance::metric(std::string_view name) const {
  if (const Scalar* exact = constant(name)) return *exact;
  return is_metric(name) ? median_of(name) : std::nullopt;
}

Scalars Instance::metrics() const {
  Scalars all;
  const auto add = [&](const std::string& name) {
    if (auto value = metric(name)) all.emplace(name, std::move(*value));
  };
  for (const auto& [name, value] : constants) add(name);
  for (const auto& [name, reading] : readings) add(name);
  return all;
}

void expect_repeats(Instance& instance, int repeats) {
  if (instance.passes > 0 || instance.is_random) {
    instance.runs_to_come = std::max(0, repeats - instance.runs);
  }
}

Gap gap_of(const Part& part) { return part.state == JobState::error ? Gap::error : Gap::pending; }

Instances judge_sizes(const std::vector<const Record*>& records, const std::vector<Trial>& trials) {
  RunsBySize runs;
  int votes = 1;
  Amounts budget;
  for (const Record* record : records) {
    budget = record->header.budget;
    votes = std::max(votes, parse<Course>(record->header.request.settings).runs);
    for (const auto& [n, own] : record->by_size()) {
      runs[n].insert(runs[n].end(), own.begin(), own.end());
    }
  }
  Instances instances;
  for (const auto& [n, fit] : verdicts(trials, votes, budget)) {
    if (runs.contains(n)) {
      instances.emplace_hint(instances.end(), n, sum_up(runs.at(n), fit, votes));
    }
  }
  return instances;
}

Instances count_solved(const std::vector<const Record*>& records, double chance) {
  RunsBySize by_size;
  for (const Record* record : records) {
    for (const Probe& probe : record->probes) {
      if (probe.counts()) by_size[probe.n].push_back(&probe);
    }
  }
  Instances instances;
  for (const auto& [n, runs] : by_size) {
    instances[n] = sum_up_alone(runs, chance * static_cast<double>(runs.size()));
    instances[n].is_random = true;
  }
  return instances;
}

FileRuns judge_files(const Parts& parts) {
  FileRuns files;
  std::map<std::string, Runs> by_file;
  for (const Part* part : parts) {
    for (const std::string& file : part->cell.files) files[file].status = gap_of(*part);
    if (!part->record) continue;
    for (const Probe& probe : part->record->probes) {
      if (probe.counts() && part->cell.asks_for(probe)) by_file[probe.file].push_back(&probe);
    }
  }
  for (const auto& [file, runs] : by_file) {
    files[file] = sum_up_alone(runs, static_cast<double>(runs.size() + 1) / 2);
    expect_repeats(files[file], parts.front()->cell.repeats);
  }
  return files;
}

std::optional<double> median(std::vector<double>& values) {
  if (values.empty()) return {};
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

}  // namespace howbig
