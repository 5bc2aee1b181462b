#include "app/hints.hpp"

#include "order/secrets.hpp"

namespace howbig {
namespace {

Hints from_record(const Record& record, const Request& request) {
  const Request& then = record.header.request;
  const Request now = conceal(request);
  const bool same = then.command == now.command &&
                    then.values_of("prepare") == now.values_of("prepare") &&
                    then.values_of("let") == now.values_of("let");
  return {as_trials(record.probes), same};
}

Hints from_table(const fs::path& table, const Amounts& budget, const Selection& selection) {
  const auto read = [&] { return read_series(table, selection, budget); };
  const std::vector<RunSeries> series = amending_errors(read, [](UserError& error) {
    error.problem += ". A table of hints has no --column or --where of its own, so edit it instead";
  });
  if (series.size() > 1) {
    refuse("{} mixes {} series; give a table of one", table.string(), series.size());
  }
  return {as_trials(series.front().probes)};
}

}  // namespace

void Hints::lend_to(Problem& problem) const {
  problem.hints = trials;
  problem.same_program = same_program;
}

Hints hints_of(const Request& request, const Amounts& budget, const Selection& selection) {
  const auto from = parse<Course>(request.settings).from;
  if (!from) return {};
  const fs::path path =
      request.directory == full_path(".") ? fs::path(*from) : fs::path(request.directory) / *from;
  return about("from", [&] {
    std::error_code absent;
    const bool is_table = fs::exists(path, absent) && !is_folder(path);
    return is_table ? from_table(path, budget, selection)
                    : from_record(require_record(path), request);
  });
}

}  // namespace howbig
