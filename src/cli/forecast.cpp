#include "cli/answer.hpp"
#include "cli/searching.hpp"
#include "cli/tables.hpp"
#include "record/codec.hpp"
#include "report/summary.hpp"

namespace howbig {
namespace {

Result forecast_series(const Record& record, const Problem& problem, const Strings& warnings) {
  Result result = summarise_forecast(record, problem);
  result.warnings.insert(result.warnings.end(), warnings.begin(), warnings.end());
  return result;
}

// Exits with the highest status that any of the series would.
int forecast_each(const Arguments& arguments, const Problem& problem, std::vector<RunSeries> all) {
  Json results = Json::array();
  std::string lines;
  int status = 0;
  for (RunSeries& series : all) {
    const Record record = take_record(series, problem.budget);
    const Result result = forecast_series(record, problem, series.warnings);
    status = std::max(status, result.exit_status());
    if (!arguments.quiet() || result.exit_status() > 1 || !result.warnings.empty()) {
      say(printable(series_name(series)) + ":\n");
    }
    say_summary(arguments, record, result);
    Json entry{{"values", Json::object()}};
    for (const auto& [title, value] : series.values) {
      entry["values"][title] = value;
      lines += printable(value) + "\t";
    }
    entry.update(result_object(result, {}));
    results.push_back(std::move(entry));
    lines += (result.estimate ? std::to_string(*result.estimate) : result.status) + "\n";
  }
  print(arguments.json() ? dump({{"series", results}}) + "\n" : lines);
  return status;
}

int forecast(const Arguments& arguments) {
  if (!arguments.command.empty() || arguments.operands.size() != 1) {
    refuse_table_options(arguments.settings);
    if (arguments.operands.empty() && !arguments.settings.has("spend")) {
      refuse(
          "give --spend, the time that the forecast may take, and a command after --; or give a "
          "table");
    }
    return start_search(arguments, kForecast);
  }
  const Problem problem = parse_problem(arguments.settings, {});
  std::vector<RunSeries> all =
      table_series(arguments.operands.front(), arguments.settings, problem.budget);
  if (all.size() > 1) return forecast_each(arguments, problem, std::move(all));
  const Record record = take_record(all.front(), problem.budget);
  return answer(arguments, record, forecast_series(record, problem, all.front().warnings));
}

}  // namespace

Command forecast_command() {
  return {"forecast",
          "estimate the bound for a budget far beyond what is spent",
          {"BUDGET --spend DURATION [OPTIONS] -- COMMAND...", "BUDGET [OPTIONS] TABLE"},
          {"howbig forecast --time 24h --spend 2m -- ./model {n}",
           "howbig forecast --memory 512GiB my-timings.csv"},
          with_table_options(search_options()),
          forecast};
}

}  // namespace howbig
