#include "app/reproduce.hpp"

#include <algorithm>

#include "app/hints.hpp"
#include "environment/whereabouts.hpp"
#include "order/secrets.hpp"
#include "order/spelling.hpp"
#include "study/jobs.hpp"

namespace howbig {
namespace {

constexpr double kUsualAllowance = 0.2;

// The original tree may still be there, and is then not what a copy's owner means.
fs::path root_for(const Record& record, const Rerun& rerun, Observer& observer) {
  if (const auto& given = rerun.whereabouts.root) {
    if (!is_folder(*given)) refuse_option("root", "{} is not a folder", given->string());
    return full_path(*given);
  }
  const Header& header = record.header;
  const auto root = present_root(record);
  if (!root || (root == header.root && !is_folder(header.request.directory))) {
    refuse(
        "the order was given in {}, and it or the record has moved; say which folder to run in "
        "with --root",
        header.request.directory);
  }
  if (root != header.root) {
    observer.noted(fmt::format("Running the copy in {}, not {}", root->string(), header.root));
  }
  return *root;
}

// The root is the checkout's new place or, if the order's folder is not in it, that folder's.
Request moved(const Request& request, const std::string& old_root, const fs::path& root) {
  const Request result = relocated(reveal(request), old_root, root);
  return is_folder(result.directory) ? result : relocated(reveal(request), request.directory, root);
}

// What was said of the old machine is not true of this one, and 90% of its memory was an amount.
Request renewed(Request request, const Amounts& amounts, const Settings& changes) {
  request = without(std::move(request), [](const Option& option) {
    return option.has(Option::kGuide) || option.has(Option::kDeclares);
  });
  const auto budget = parse<Budget>(request.settings);
  const auto fix = [&](const char* option, const std::optional<Memory>& memory, const char* name) {
    if (memory && memory->is_share && amounts.contains(name)) {
      request.settings[option] = {fmt::format("{:.0f}B", amounts.at(name))};
    }
  };
  fix("memory", budget.memory, resource::kMemory);
  fix("gpu-memory", budget.gpu_memory, resource::kGpuMemory);
  for (const auto& [name, values] : changes) request.settings[name] = values;
  // It was named from here, and not from the order's folder.
  if (const auto file = parse<Policy>(changes).declaration_file) {
    request.settings["declare-file"] = {full_path(*file)};
  }
  return request;
}

StudyAgain reproduce_study(StudyPlan plan, const Rerun& rerun, Observer& observer) {
  const fs::path& original = rerun.original;
  const std::vector<Cell> chosen = cells_of(jobs_of(plan, rerun.queueing.only));
  const Collection before = read_parts(original, chosen);
  const auto measured =
      std::ranges::find_if(before, [](const Part& part) { return part.record.has_value(); });
  if (measured == before.end()) {
    refuse("no job that {} has run is there to reproduce; check --only", original.string());
  }
  const fs::path root = root_for(*measured->record, rerun, observer);
  for (Cell& cell : plan.cells) {
    const auto record = read_record(cell_folder(original, cell), Depth::ends);
    cell.hints_from = full_path(cell_folder(original, cell));
    cell.request = conceal(renewed(moved(cell.request, plan.root, root),
                                   record ? record->header.budget : Amounts(), rerun.changes));
  }
  plan.root = root;
  plan.text = conceal(plan.text);
  const fs::path folder = rerun.destination.folder("again");
  StudyAgain again{
      standing_of(original, chosen), conduct_study(plan, folder, rerun.queueing, observer), {}};
  if (std::holds_alternative<StudyStanding>(again.outcome)) {
    again.comparison = {original, folder,
                        compare(before, read_parts(folder, chosen), rerun.comparing)};
  }
  return again;
}

SearchAgain reproduce_search(const Record& old, const Rerun& rerun, Context& context) {
  rerun.queueing.refuse_any();
  const Header& header = old.header;
  if (header.kind == Kind::instances) {
    refuse("{} is part of a study; reproduce the study, with --only", old.folder.string());
  }
  Request request = moved(without_cap(header), header.root, root_for(old, rerun, context.observer));
  // A cluster is not to be counted on. On one machine, --jobs says how much of it a probe had.
  if (request.settings.erase("slurm") > 0) request.settings.erase("jobs");
  for (const auto& [name, values] : rerun.queueing.as_workers()) request.settings[name] = values;
  Opening opening{parse_order_here(renewed(request, header.budget, rerun.changes)),
                  {.kind = header.kind},
                  rerun.destination};
  if (header.kind == Kind::search) {
    Hints{as_trials(old.probes), true}.lend_to(opening.order.problem);
  }
  Answer answer = carry_out(std::move(opening), context);
  Comparison comparison = compare_records(old.folder, answer.record.folder, rerun.comparing);
  return {old.result, std::move(answer), std::move(comparison)};
}

}  // namespace

bool Comparison::holds() const { return std::ranges::all_of(pairs, &PairComparison::holds); }

Comparison compare_records(const fs::path& before, const fs::path& after,
                           const CompareOptions& options) {
  return {before, after, compare(read_collection(before), read_collection(after), options)};
}

std::variant<SearchAgain, StudyAgain> reproduce(Rerun rerun, Context& context) {
  rerun.destination.check();
  const auto& [out, resume] = rerun.destination;
  if (!out.empty() &&
      (full_path(out) == full_path(rerun.original) || (!resume && is_file(journal_path(out))))) {
    refuse("{} already holds a record; choose another --out, or --resume an earlier reproduction",
           out.string());
  }
  rerun.comparing.allow_if_comparable = kUsualAllowance;
  if (const auto plan = read_study(rerun.original)) {
    return reproduce_study(*plan, rerun, context.observer);
  }
  return reproduce_search(require_record(rerun.original), rerun, context);
}

}  // namespace howbig
