#include "cli/answer.hpp"
#include "cli/searching.hpp"
#include "cli/tables.hpp"
#include "journal/summary.hpp"

namespace howbig {
namespace {

int forecast(const Arguments& arguments) {
  if (!arguments.command.empty() || arguments.operands.size() != 1) {
    if (arguments.operands.empty() && !arguments.settings.has("spend")) {
      refuse(
          "give --spend, the time that the forecast may take, and a command after --; or give a "
          "table");
    }
    return start_search(arguments, kForecast);
  }
  const Problem problem = parse_problem(arguments.settings, {});
  const std::string& source = arguments.operands.front();
  Strings warnings;
  const Record record = table_record(source, problem.budget, warnings);
  Result result = summarise_forecast(record, problem);
  result.warnings.insert(result.warnings.end(), warnings.begin(), warnings.end());
  return answer(arguments, record, result);
}

}  // namespace

Command forecast_command() {
  return {"forecast",
          "estimate the bound for a budget far beyond what is spent",
          {"BUDGET --spend DURATION [OPTIONS] -- COMMAND...", "BUDGET [OPTIONS] TABLE"},
          {"howbig forecast --time 24h --spend 2m -- ./model {n}",
           "howbig forecast --memory 512GiB my-timings.csv"},
          search_options(),
          forecast};
}

}  // namespace howbig
