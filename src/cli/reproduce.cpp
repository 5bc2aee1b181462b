#include <algorithm>

#include "cli/answer.hpp"
#include "cli/comparing.hpp"
#include "cli/searching.hpp"
#include "cli/studying.hpp"
#include "environment/whereabouts.hpp"
#include "order/secrets.hpp"
#include "study/jobs.hpp"

namespace howbig {
namespace {

constexpr double kUsualAllowance = 0.2;

// --root is the checkout's new place or, if the order's folder is not in it, that folder's.
Request moved(const Request& request, const std::string& old_root, const fs::path& root) {
  Request result = relocated(request, old_root, root);
  return is_folder(result.directory) ? result : relocated(request, request.directory, root);
}

// The original tree may still be there, and is then not what a copy's owner means.
fs::path root_for(const Record& record, const Arguments& arguments) {
  if (const auto given = arguments.settings.one("root")) {
    if (!is_folder(*given)) refuse("--root: {} is not a folder", *given);
    return full_path(*given);
  }
  const std::string& old_root = record.header.root;
  const auto root = present_root(record);
  if (!root || (root == old_root && !is_folder(record.header.request.directory))) {
    refuse(
        "the order was given in {}, and it or the record has moved; say which folder to run in "
        "with --root",
        record.header.request.directory);
  }
  if (root != old_root && !arguments.quiet()) {
    say(printable(fmt::format("Running the copy in {}, not {}", root->string(), old_root)) + "\n");
  }
  return *root;
}

int show_reproduction(const Collection& before, const Collection& after, const fs::path& again,
                      const Arguments& arguments) {
  CompareOptions options = parse_comparison_options(arguments.settings);
  options.allow_if_comparable = kUsualAllowance;
  return show_comparison(arguments.operands.front(), again, compare(before, after, options),
                         arguments);
}

// What was said of the old machine is not true of this one, and 90% of its memory was an amount.
Request renewed(const Request& old, const Amounts& budget, const std::string& old_root,
                const fs::path& root, const Arguments& arguments) {
  Request request = moved(reveal(old), old_root, root);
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

int reproduce_study(StudyPlan plan, const fs::path& original, const fs::path& out,
                    const Arguments& arguments) {
  const Strings only = arguments.settings.list("only");
  const Collection before = read_cells(original, chosen_part(plan, only));
  const auto measured =
      std::ranges::find_if(before, [](const Part& part) { return part.record.has_value(); });
  if (measured == before.end())
    refuse("no job that {} has run is there to reproduce; check --only", original.string());
  const fs::path root = root_for(*measured->record, arguments);
  for (Cell& cell : plan.cells) {
    const auto record = read_record(cell_folder(original, cell), Depth::ends);
    cell.hints_from = full_path(cell_folder(original, cell));
    cell.request = conceal(renewed(cell.request, record ? record->header.budget : Amounts(),
                                   plan.root, root, arguments));
  }
  plan.root = root;
  plan.text = conceal(plan.text);
  const fs::path folder = out.empty() ? fresh_folder("again") : out;
  Arguments for_queue = arguments;
  for_queue.settings.values.erase("spend");
  if (!advance_study(plan, folder, for_queue)) return 0;
  const Collection after = read_cells(folder, chosen_part(plan, only));
  if (const int compared = show_reproduction(before, after, folder, arguments)) return compared;
  const int status = study_exit_status(after, {});
  return status != study_exit_status(before, {}) ? status : 0;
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
    return reproduce_study(*plan, original, folder, arguments);
  }
  const Record old = require_record(original);
  if (old.header.kind == kInstances) {
    refuse("{} is part of a study; reproduce the study, with --only", original.string());
  }
  Request request = old.header.request;
  if (old.header.kind != kForecast) request.settings.values.erase("spend");
  Opening opening{parse_order_here(renewed(request, old.header.budget, old.header.root,
                                           root_for(old, arguments), arguments)),
                  {.kind = old.header.kind},
                  folder,
                  resume};
  if (old.header.kind == kSearch) opening.order.problem.hints = as_trials(old.probes);
  const Record again = carry_out(std::move(opening), arguments);
  say_summary(arguments, again, *again.result);
  const int compared = show_reproduction(read_collection(original), read_collection(again.folder),
                                         again.folder, arguments);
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
