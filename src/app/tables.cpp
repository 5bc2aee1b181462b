#include "app/tables.hpp"

#include <algorithm>

#include "app/hints.hpp"
#include "report/summary.hpp"
#include "table/cells.hpp"

namespace howbig {
namespace {

[[noreturn]] void refuse_several(const std::vector<RunSeries>& series) {
  constexpr std::size_t kMostShown = 20;
  std::string choices;
  for (std::size_t i = 0; i < std::min(series.size(), kMostShown); ++i) {
    choices += "\n  " + series[i].options;
  }
  if (series.size() > kMostShown) {
    choices += fmt::format("\n  and {} more", series.size() - kMostShown);
  }
  if (series.front().by_rows) {
    choices += fmt::format("\nIf the rows are repeats of one, give --where {}",
                           shell_quote(series.front().values.front().first + "=*"));
  }
  refuse("the table mixes {} series; say which, with one of{}", series.size(), choices);
}

std::string series_name(const RunSeries& series) {
  Strings parts;
  for (const auto& [title, value] : series.values) {
    const bool speaks = !is_blank(value) && !is_quantity(value) && !truth_in(value);
    parts.push_back(speaks ? value : fmt::format("{}={}", title, value));
  }
  return join(parts, " ");
}

// What was left out of a table bears on its figures, and so goes wherever they do.
std::vector<SeriesAnswer> answer_each(std::vector<RunSeries> all, const Amounts& budget,
                                      const std::function<Result(const Record&)>& judge) {
  std::vector<SeriesAnswer> answers;
  for (RunSeries& series : all) {
    Record record{.header = {.budget = budget}, .probes = std::move(series.probes)};
    Result result = judge(record);
    result.warnings.append_range(series.warnings);
    answers.push_back({{std::move(record), std::move(result)}, series.values, series_name(series)});
  }
  return answers;
}

Result decide_on(const Record& record, const Problem& problem,
                 const std::optional<Team>& team = {}) {
  const Decision decision = decide(problem, as_trials(record.probes), team.value_or(Team()));
  Result result = summarise(record, problem, decision);
  if (auto* searching = std::get_if<verdict::Searching>(&result.verdict);
      searching != nullptr && team) {
    for (const Errand& errand : decision.run) searching->run.push_back(errand.n);
  }
  const auto allowed = [&](const Probe& probe) { return problem.sizes.contains(probe.n); };
  if (const auto stray = std::ranges::find_if_not(record.probes, allowed);
      stray != record.probes.end()) {
    result.warnings.push_back(fmt::format(
        "rows such as size {} are left out, as the size options do not allow them", stray->n));
  }
  return result;
}

}  // namespace

std::vector<RunSeries> read_series(const fs::path& table, const Selection& selection,
                                   const Amounts& budget) {
  if (is_folder(table)) {
    refuse("{0} is a folder, not a table; to use a record's probes, give --from {0}",
           table.string());
  }
  TableQuery query{budget};
  Strings roles{"size",       resource::kTime, resource::kCpu, resource::kMemory,
                "gpu-memory", "outcome"};
  for (const auto& [name, limit] : budget) {
    if (is_metric(name)) roles.push_back(name);
  }
  for (const auto& [given, title] : selection.columns) {
    const std::string role(trim(given));
    if (!std::ranges::contains(roles, role)) {
      refuse_option("column", "'{}' is not one of {}, nor a metric of --limit{}", role,
                    join(roles, ", "), suggestion(role, roles));
    }
    if (!query.titles.emplace(role == "gpu-memory" ? resource::kGpuMemory : role, trim(title))
             .second) {
      refuse_option("column", "{} is given twice; keep one", role);
    }
  }
  for (const auto& [title, value] : selection.wanted) {
    query.wanted[std::string(trim(title))].emplace_back(trim(value));
  }
  return read_table(table, query);
}

void Selection::refuse_any() const {
  if (columns.empty() && wanted.empty()) return;
  refuse_option(columns.empty() ? "where" : "column",
                "it is for a table, and none is read here; leave it out");
}

Problem table_problem(const Request& request, const Selection& selection) {
  const auto budget = parse<Budget>(request.settings);
  for (const auto& [option, memory] :
       {std::pair{"memory", budget.memory}, {"gpu-memory", budget.gpu_memory}}) {
    if (!memory || !memory->is_share) continue;
    refuse_option(option, "a percentage has no meaning for a table; give an amount such as 4GiB");
  }
  Problem problem = parse<Course>(request.settings).problem(budget.amounts());
  hints_of(request, problem.budget, selection).lend_to(problem);
  return problem;
}

Answer next_size(const fs::path& table, const Selection& selection, const Problem& problem,
                 std::optional<int> workers) {
  std::vector<RunSeries> all = read_series(table, selection, problem.budget);
  if (all.size() > 1) refuse_several(all);
  const auto team = workers ? std::optional(Team{*workers, all.front().running}) : std::nullopt;
  return std::move(answer_each(std::move(all), problem.budget, [&](const Record& record) {
                     return decide_on(record, problem, team);
                   }).front());
}

std::vector<SeriesAnswer> forecast_each(const fs::path& table, const Selection& selection,
                                        const Problem& problem) {
  return answer_each(read_series(table, selection, problem.budget), problem.budget,
                     [&](const Record& record) { return summarise_forecast(record, problem); });
}

std::vector<SeriesAnswer> judge_each(const fs::path& table, const Selection& selection,
                                     const std::optional<Problem>& problem) {
  if (!problem) return answer_each(read_series(table, selection, {}), {}, standing);
  std::vector<SeriesAnswer> answers =
      answer_each(read_series(table, selection, problem->budget), problem->budget,
                  [&](const Record& record) { return decide_on(record, *problem); });
  // Each has warned that these are left out.
  for (SeriesAnswer& answer : answers) {
    std::erase_if(answer.record.probes,
                  [&](const Probe& probe) { return !problem->sizes.contains(probe.n); });
  }
  return answers;
}

}  // namespace howbig
