#include "report/series.hpp"

#include <algorithm>
#include <ranges>

#include "environment/facts.hpp"
#include "order/problem.hpp"
#include "report/mixtures.hpp"
#include "report/summary.hpp"
#include "study/instances.hpp"

namespace howbig {
namespace {

using Records = std::vector<const Record*>;

std::vector<Trial> trials_of(const Records& records) {
  std::vector<Trial> trials;
  for (const Record* record : records) {
    std::vector<Trial> more = as_trials(record->probes);
    trials.insert(trials.end(), std::move_iterator(more.begin()), std::move_iterator(more.end()));
  }
  return trials;
}

// Runs are counted together only if they measured the same thing. Otherwise the search stands
// alone.
Records comparable_records(const Parts& parts) {
  Records records = records_of(parts);
  if (records.size() < 2) return records;
  const bool same_budget = std::ranges::all_of(records, [&](const Record* record) {
    return record->header.budget == records.front()->header.budget;
  });
  if (same_budget && !hardware_differs(records) && differing_files(parts).empty()) return records;
  const auto search = std::ranges::find_if(std::views::reverse(records), [](const Record* record) {
    return record->header.kind != Kind::instances;
  });
  return {search != records.rend() ? *search : records.back()};
}

std::optional<double> chance_of(const Record& record) {
  return parse<Course>(record.header.request.settings).chance;
}

void add_measurements(Series& series, const Records& records) {
  if (records.empty()) return;
  const std::vector<Trial> trials = trials_of(records);
  series.budget = records.front()->header.budget;
  if (const auto chance = chance_of(*records.front())) {
    series.measured = count_solved(records, *chance);
    series.draws = trials;
    return;
  }
  series.measured = judge_sizes(records, trials);
  series.growth = growth_laws(trials, series.budget);
}

// Timings come from a record's own runs, which took turns with the other tools'. Where the search's
// runs change a verdict, they are shown too.
Instances instances_run(const Record& record, const Series& series, const Records& counted) {
  if (counted == Records{&record}) return series.measured;
  if (const auto chance = chance_of(record)) return count_solved({&record}, *chance);
  Instances own = judge_sizes({&record}, as_trials(record.probes));
  if (counted.size() < 2) return own;
  for (auto& [n, instance] : own) {
    if (const Instance& all = series.measured.at(n); all.fit != instance.fit) instance = all;
  }
  return own;
}

Instances instances_of(const Part& part, const Series& series, const Records& counted) {
  Instances known;
  if (const auto& record = part.record) {
    known = instances_run(*record, series, counted);
    const Instance skipped{.status = Gap::not_run};
    for (const Size n : skipped_instances(part.cell, *record)) known.emplace(n, skipped);
    if (record->result) {
      for (const Size n : record->result->skipped) known.emplace(n, skipped);
    }
  }
  if (part.cell.name.empty()) return known;
  const Instance missing{.status = gap_of(part)};
  Instances fixed;
  for (const Size n : part.cell.instances) {
    expect_repeats(fixed[n] = known.contains(n) ? known.at(n) : missing, part.cell.repeats);
  }
  return fixed;
}

// A size that the result rests on, and that stands otherwise once all of its runs are counted.
std::optional<Size> overturned(const Result& result, const Instances& measured) {
  const auto* failed = result.as<verdict::Failed>();
  for (const auto& [n, fit] :
       {std::pair{result.largest, Fit::fits},
        {result.over, Fit::over},
        {failed != nullptr ? std::optional(failed->at) : std::nullopt, Fit::failed}}) {
    if (n && measured.contains(*n) && measured.at(*n).fit != fit) return n;
  }
  return {};
}

Result recounted(const Record& search, const Records& counted) {
  Record all{.header = search.header};
  for (const Record* record : counted) {
    all.probes.append_range(record->probes);
  }
  Result result = standing(all);
  result.probes = static_cast<int>(search.probes.size());
  result.spent_seconds = search.spent();
  return result;
}

void set_limit(Series& series, const Record& search, Result result, const Records& counted) {
  const bool has_order = !search.header.request.settings.empty();
  const bool is_counted = std::ranges::contains(counted, &search);
  if (const auto n = overturned(result, series.measured);
      n && has_order && is_counted && !result.chance) {
    series.warnings.push_back(fmt::format(
        "counting all {} of its runs overturns the search's verdict on size {}, so the limit "
        "shown is not the one recorded",
        series.measured.at(*n).runs, *n));
    result = recounted(search, counted);
    if (result.is<verdict::Searching>() && search.result) series.gap = Gap::disputed;
  }
  if (result.is<verdict::Searching>()) result.verdict = verdict::Searching{};
  if (const auto* failed = result.as<verdict::Failed>()) {
    result.verdict = verdict::Failed{failed->at};
  }
  result.growth = series.growth;
  if (result.bound()) result.computed = computed_at(series.formulas, *result.bound());
  if (result.is<verdict::Found>()) {
    const Sizes sizes = parse<Course>(search.header.request.settings).problem({}).sizes;
    series.is_sharp = sizes.after(*result.largest) == result.over;
  }
  series.limit = std::move(result);
}

// None if they differ, as no score would then be fair.
Amounts common_budget_of(const Records& records) {
  const auto is_alike = [&](const Record* record) {
    return record->header.budget == records.front()->header.budget;
  };
  return !records.empty() && std::ranges::all_of(records, is_alike) ? records.front()->header.budget
                                                                    : Amounts();
}

void warn_of_instances(Series& series) {
  std::optional<Size> collapsed;
  std::optional<Size> beyond;
  for (const auto& [n, instance] : series.instances) {
    if (instance.is(Gap::collapsed) && !collapsed) collapsed = n;
    if (!series.limit || !instance.fit || instance.is_random) continue;
    if (instance.fit == Fit::fits && series.limit->over && n >= series.limit->over) beyond = n;
    if (instance.fit != Fit::fits && n == series.limit->largest) {
      series.warnings.push_back(
          fmt::format("size {} fitted in the search, though not as an instance", n));
    }
  }
  if (beyond) {
    series.warnings.push_back(
        fmt::format("size {} fitted as an instance, though size {} did not in the search", *beyond,
                    *series.limit->over));
  }
  // The planner may have said it already, with a guess at why. A record keeps only its words.
  const auto says_it = [&](const std::string& warning) {
    return warning.starts_with(kCollapseWarning);
  };
  if (collapsed && std::ranges::none_of(series.warnings, says_it)) {
    series.warnings.push_back(
        fmt::format("{}{}, which is not taken as fitting", kCollapseWarning, *collapsed));
  }
}

}  // namespace

Records records_of(const Parts& parts) {
  Records records;
  for (const Part* part : parts) {
    if (part->record) records.push_back(&*part->record);
  }
  return records;
}

Series series_of(const Parts& parts) {
  Series series{parts.front()->cell.tool, parts.front()->cell.model};
  series.parts = parts;
  const Settings& settings =
      (parts.front()->record ? parts.front()->record->header.request : series.cell().request)
          .settings;
  series.formulas = parse<Course>(settings).formulas;
  const bool is_of_files = settings.contains("files");
  const Records counted = is_of_files ? Records() : comparable_records(parts);
  add_measurements(series, counted);
  if (is_of_files) {
    series.budget = common_budget_of(records_of(parts));
    series.files = judge_files(parts);
  }
  for (const Part* part : parts) {
    if (!part->error.empty()) add_once(series.errors, part->error);
    const bool is_search = part->cell.kind != Kind::instances;
    if (!is_of_files && (!is_search || (part->cell.name.empty() && series.draws.empty()))) {
      series.instances = instances_of(*part, series, counted);
    }
    if (!part->record) {
      if (is_search) std::tie(series.limit, series.gap) = std::pair(Result(), gap_of(*part));
      continue;
    }
    Result result = standing(*part->record);
    for (const std::string& warning : result.warnings) add_once(series.warnings, warning);
    if (is_search) set_limit(series, *part->record, std::move(result), counted);
    if (const Snapshot* snapshot = part->record->baseline()) {
      add_once(series.hardware, hardware_summary(*snapshot));
    }
    if (const std::string share = share_of_machine(*part->record); !share.empty()) {
      add_once(
          series.warnings,
          fmt::format(
              "each probe had {}, and its time may include that of sharing the machine with others",
              share));
    }
  }
  warn_of_instances(series);
  return series;
}

}  // namespace howbig
