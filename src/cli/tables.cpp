#include "cli/tables.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/error.hpp"
#include "cli/terminal.hpp"
#include "table/cells.hpp"

namespace howbig {
namespace {

std::pair<std::string, std::string> sides_of(const std::string& text, std::string_view option,
                                             std::string_view form) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == text.npos) {
    refuse("--{}: '{}' is not of the form {}", option, text, form);
  }
  return {std::string(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1)))};
}

TableQuery table_query(const Settings& settings, const Amounts& budget) {
  TableQuery query{budget};
  Strings roles{"size", "time", "cpu", "memory", "gpu-memory", "outcome"};
  for (const auto& [metric, limit] : settings.pairs("limit")) roles.push_back(metric);
  for (const std::string& text : settings.all("column")) {
    const auto [role, title] = sides_of(text, "column", "ROLE=TITLE");
    if (std::count(roles.begin(), roles.end(), role) == 0) {
      refuse("--column: '{}' is not one of {}, nor a metric of --limit{}", role, join(roles, ", "),
             suggestion(role, roles));
    }
    if (!query.titles.emplace(role == "gpu-memory" ? "gpu_memory" : role, title).second) {
      refuse("--column {} is given twice; keep one", role);
    }
  }
  for (const std::string& text : settings.all("where")) {
    const auto [title, value] = sides_of(text, "where", "TITLE=VALUE");
    query.wanted[title].push_back(value);
  }
  return query;
}

}  // namespace

std::vector<Option> with_table_options(std::vector<Option> options) {
  const auto output = std::find_if(options.begin(), options.end(),
                                   [](const Option& option) { return option.group == "output"; });
  options.insert(output, {{"table", "column", "ROLE=TITLE",
                           "the size, time, cpu, memory, gpu-memory or outcome", Option::kRepeats},
                          {"table", "where", "TITLE=VALUE", "read only the rows with this value",
                           Option::kRepeats}});
  return options;
}

void refuse_table_options(const Settings& settings) {
  for (const char* name : {"column", "where"}) {
    if (settings.has(name)) {
      refuse("--{} is for a table, and none is read here; leave it out", name);
    }
  }
}

std::vector<RunSeries> table_series(const fs::path& path, const Settings& settings,
                                    const Amounts& budget) {
  if (is_folder(path)) {
    refuse("{0} is a folder, not a table; to use a record's probes, give --from {0}",
           path.string());
  }
  const TableQuery query = table_query(settings, budget);
  if (path == "-" && ::isatty(STDIN_FILENO) == 1) {
    say("Reading the table from the terminal; end it with Ctrl-D.\n");
  }
  return read_table(path, query);
}

RunSeries only_series(std::vector<RunSeries> series) {
  constexpr std::size_t kMostShown = 20;
  if (series.size() == 1) return std::move(series.front());
  std::string choices;
  for (std::size_t i = 0; i < std::min(series.size(), kMostShown); ++i) {
    choices += "\n  " + series[i].options;
  }
  if (series.size() > kMostShown) {
    choices += fmt::format("\n  and {} more", series.size() - kMostShown);
  }
  if (series.front().options.starts_with("--where")) {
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

Record take_record(RunSeries& series, const Amounts& budget) {
  return {.header = {.budget = budget}, .probes = std::move(series.probes)};
}

}  // namespace howbig
