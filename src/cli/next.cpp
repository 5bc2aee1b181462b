#include "cli/answer.hpp"
#include "cli/searching.hpp"
#include "cli/tables.hpp"
#include "report/summary.hpp"

namespace howbig {
namespace {

int next(const Arguments& arguments) {
  arguments.expect_operands({"the table (a file, or - for standard input)"});
  Problem problem = parse_problem(arguments.settings, {});
  problem.hints = hints_from(arguments.settings);
  RunSeries series =
      only_series(table_series(arguments.operands.front(), arguments.settings, problem.budget));
  const Record record = take_record(series, problem.budget);
  Strings& warnings = series.warnings;
  const auto allowed = [&](const Probe& probe) { return problem.sizes.contains(probe.n); };
  if (const auto stray = std::find_if_not(record.probes.begin(), record.probes.end(), allowed);
      stray != record.probes.end()) {
    warnings.push_back(fmt::format(
        "rows such as size {} are left out, as the size options do not allow them", stray->n));
  }
  Result result = summarise(record, decide(problem, as_trials(record.probes)));
  result.warnings.insert(result.warnings.end(), warnings.begin(), warnings.end());
  return answer(arguments, record, result);
}

}  // namespace

Command next_command() {
  return {"next",
          "say which size to run next, from your own table of runs",
          {"BUDGET [OPTIONS] TABLE"},
          {"howbig next --time 1h my-timings.csv",
           "howbig next --time 1h --column size=seq_len --where method=fast timings.csv",
           "howbig next --time 10s --json - < hyperfine-export.json"},
          with_table_options(options_for({"budget", "sizes", "tolerance", "runs", "strategy"})),
          next};
}

}  // namespace howbig
