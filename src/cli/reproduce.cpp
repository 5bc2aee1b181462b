#include "cli/answer.hpp"
#include "cli/comparing.hpp"
#include "cli/searching.hpp"
#include "cli/studying.hpp"

namespace howbig {
namespace {

// --root is the checkout's new place or, if the order's folder is not in it, that folder's.
Request moved(const Request& request, const std::string& old_root, const Arguments& arguments) {
  const auto root = arguments.settings.one("root");
  if (root && !is_folder(*root)) refuse("--root: {} is not a folder", *root);
  Request result = root ? relocated(request, old_root, full_path(*root)) : request;
  if (is_folder(result.directory)) return result;
  if (!root) {
    refuse("the order was given in {}, which is not there; say where it is now with --root",
           request.directory);
  }
  return relocated(request, request.directory, full_path(*root));
}

// What was said of the old machine is not true of this one, and 90% of its memory was an amount.
Request renewed(const Request& old, const Amounts& budget, const std::string& old_root,
                const Arguments& arguments) {
  Request request = moved(old, old_root, arguments);
  auto& values = request.settings.values;
  for (const char* name : {"from", "start", "declare", "declare-file"}) values.erase(name);
  for (const auto& [option, resource] :
       {std::pair{"memory", "memory"}, {"gpu-memory", "gpu_memory"}}) {
    if (request.settings.one(option).value_or("").ends_with('%') && budget.contains(resource)) {
      values[option] = {fmt::format("{:.0f}B", budget.at(resource))};
    }
  }
  for (const auto& [name, given] : arguments.request().settings.values) values[name] = given;
  return request;
}

int reproduce_study(StudyPlan plan, const fs::path& original, const fs::path& folder,
                    const Arguments& arguments) {
  for (Cell& cell : plan.cells) {
    const auto record = read_record(cell_folder(original, cell), Depth::ends);
    cell.hints_from = full_path(cell_folder(original, cell));
    cell.request =
        renewed(cell.request, record ? record->header.budget : Amounts(), plan.root, arguments);
  }
  if (const auto root = arguments.settings.one("root")) plan.root = full_path(*root);
  Arguments for_queue = arguments;
  for_queue.settings.values.erase("spend");
  if (!advance_study(plan, folder, for_queue)) return 0;
  const int compared = show_comparison(original, folder, arguments);
  if (compared != 0 || arguments.settings.has("only")) return compared;
  const int status = study_exit_status(read_cells(folder, plan, Depth::ends), {});
  return status != study_exit_status(read_collection(original, Depth::ends), {}) ? status : 0;
}

int reproduce(const Arguments& arguments) {
  arguments.expect_operands({"the record's folder"});
  parse_comparison_options(arguments.settings);  // A mistake there should not wait until the end.
  const fs::path original = arguments.operands.front();
  fs::path folder = arguments.settings.one("out").value_or("");
  const bool resume = arguments.settings.has("resume");
  if (!folder.empty() &&
      (full_path(folder) == full_path(original) || (!resume && is_file(journal_path(folder))))) {
    refuse("{} already holds a record; choose another --out, or --resume an earlier reproduction",
           folder.string());
  }
  if (const auto plan = read_study(original)) {
    return reproduce_study(*plan, original, folder.empty() ? fresh_folder("again") : folder,
                           arguments);
  }
  const Record old = require_record(original);
  if (old.header.kind == kInstances) {
    refuse("{} is part of a study; reproduce the study, with --only", original.string());
  }
  Request request = old.header.request;
  if (old.header.kind != kForecast) request.settings.values.erase("spend");
  Opening opening{parse_order_here(renewed(request, old.header.budget, old.header.root, arguments)),
                  {.kind = old.header.kind},
                  folder,
                  resume};
  if (old.header.kind == kSearch) opening.order.problem.hints = as_trials(old.probes);
  const Record again = carry_out(std::move(opening), arguments);
  say_summary(arguments, again, *again.result);
  const int compared = show_comparison(original, again.folder, arguments);
  const bool ended_alike = old.result && old.result->status == again.result->status;
  return compared != 0 || ended_alike ? compared : again.result->exit_status();
}

}  // namespace

Command reproduce_command() {
  std::vector<Option> own{{"record", "out", "DIR", "the new record's folder"},
                          {"record", "resume", "", "go on with an earlier reproduction in --out"},
                          {"record", "root", "DIR", "where the checkout is now, if it has moved"}};
  for (const auto& more : {comparison_options(), queue_options()}) {
    own.insert(own.end(), more.begin(), more.end());
  }
  return {"reproduce",
          "run a record's order again, then compare",
          {"DIR [OPTIONS]"},
          {"howbig reproduce night --out again",
           "howbig reproduce artifact/night --root . --allow 10%"},
          options_for({"spend", "declare", "declare-file"}, own),
          reproduce};
}

}  // namespace howbig
