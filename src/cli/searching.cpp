#include "cli/searching.hpp"

#include <algorithm>

#include "app/search_loop.hpp"
#include "base/json.hpp"
#include "base/signals.hpp"
#include "cli/answer.hpp"
#include "cli/progress.hpp"
#include "order/secrets.hpp"
#include "order/units.hpp"
#include "record/codec.hpp"

namespace howbig {
namespace {

int dry_run(const Arguments& arguments, const Opening& opening) {
  const Order& order = opening.order;
  const Snapshot snapshot = inspect(order, false).snapshot;
  const Size first = *decide(order.problem, {}).next;
  const Bindings bindings{first, order.seed, "{dir}"};
  Strings command;
  for (const std::string& word : conceal(order.request).command)
    command.push_back(bindings.fill(word));
  warn(snapshot.warnings);
  if (arguments.json()) {
    print(dump({{"budget", order.problem.budget},
                {"next", first},
                {"command", command},
                {"environment", encode(snapshot)}}) +
          "\n");
    return 0;
  }
  const Sizes& sizes = order.problem.sizes;
  std::vector<Strings> rows{
      {"budget", format_budget(order.problem.budget)},
      {"sizes", fmt::format("{}, {}, ... {}", sizes.first(), sizes.after(sizes.first()),
                            sizes.capped() ? std::to_string(sizes.last()) : "")},
      {"first run", format_command(command)},
      {"in", order.cwd == "." ? order.request.directory : bindings.fill(order.cwd)},
      {"machine", hardware_summary(snapshot)},
      {"record",
       opening.folder.empty() ? "a new folder under howbig-runs/" : opening.folder.string()}};
  if (order.prepare)
    rows.insert(rows.begin() + 2, {"prepare", bindings.fill(conceal(*order.prepare))});
  print("Nothing was run. This is what would be:\n" + columns(rows));
  return 0;
}

}  // namespace

std::vector<Option> search_options() {
  return options_for(
      {"*"}, {{"record", "out", "DIR", "the record's folder (default: new, under howbig-runs/)"},
              {"record", "resume", "", "start, continue or print the search in --out"},
              {"record", "dry-run", "", "check the order and show it, running nothing"}});
}

std::vector<Trial> hints_from(const Settings& settings) {
  const auto read = [](const std::string& folder) {
    return as_trials(require_record(folder).probes);
  };
  return parse_option(settings, "from", read).value_or(std::vector<Trial>());
}

Record carry_out(Opening opening, const Arguments& arguments) {
  ProgressDisplay display(ProgressDisplay::usual(arguments.quiet()));
  std::shared_ptr<Launcher> launcher;
  Session session = open_session(std::move(opening), launcher, display);
  try {
    drive(session);
  } catch (const Stopped& stopped) {
    complain(fmt::format("stopped by {}; to go on: howbig resume {}", signal_name(stopped.signal),
                         shell_quote(session.record().folder.native())));
    throw;
  }
  return session.record();
}

int start_search(const Arguments& arguments, std::string_view kind) {
  arguments.expect_operands({});
  const Settings& settings = arguments.settings;
  Opening opening{parse_order_here(arguments.request()),
                  {.kind = std::string(kind)},
                  settings.one("out").value_or(""),
                  settings.has("resume")};
  if (opening.resume && opening.folder.empty()) {
    refuse("--resume needs --out, to know which record to go on with");
  }
  // A record keeps its hints, so their source need not outlive its start.
  if (!opening.resume || !read_record(opening.folder, Depth::ends)) {
    std::ranges::for_each(opening.order.request.texts_for_target(), refuse_arithmetic);
    opening.order.problem.hints = hints_from(settings);
  }
  if (settings.has("dry-run")) return dry_run(arguments, opening);
  const Record record = carry_out(std::move(opening), arguments);
  return answer(arguments, record, *record.result);
}

}  // namespace howbig
