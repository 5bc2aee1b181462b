#include "study/revision.hpp"

#include <algorithm>

#include "base/sha256.hpp"
#include "order/secrets.hpp"

namespace howbig {
namespace {

using Conflicts = std::map<Conflict, std::vector<const Cell*>>;

// The order's budget, if every pass of the record stands under it.
std::optional<Amounts> budget_that_passes_fit(const Cell& cell, const Record& record) {
  const Settings& settings = cell.request.settings;
  const Header& header = record.header;
  const auto then = parse<Budget>(header.request.settings);
  const auto now = parse<Budget>(settings);
  Amounts budget = now.amounts();
  for (const auto& [name, was, is] : {std::tuple(resource::kMemory, then.memory, now.memory),
                                      {resource::kGpuMemory, then.gpu_memory, now.gpu_memory}}) {
    if (!is || !is->is_share) continue;
    if (!was || !was->is_share || !header.budget.contains(name)) return {};
    budget[name] = std::floor(header.budget.at(name) * (is->amount / was->amount));
  }
  for (const auto& [resource, limit] : budget) {
    if (!header.budget.contains(resource)) return {};
    if (limit >= header.budget.at(resource)) continue;
    for (const Probe& probe : record.probes) {
      const Amounts used = probe.used();
      // A GPU's reading only guides, so it does not show that less would do.
      const bool fits =
          used.contains(resource) && used.at(resource) <= limit && resource != resource::kGpuMemory;
      if (probe.outcome == Outcome::ok && cell.asks_for(probe) && !fits) return {};
    }
  }
  return budget;
}

Amendment raising(const Record& record, const Settings& settings, const Amounts& budget) {
  Amendment amendment{record.header.request, budget};
  for (const Option& option : options_of<Budget>()) {
    amendment.request.settings.erase(std::string(option.name));
    if (const auto given = settings.find(option.name); given != settings.end()) {
      amendment.request.settings.insert(*given);
    }
  }
  for (const Probe& probe : record.probes) {
    const auto was = record.header.budget.find(probe.limited_by);
    if (is_overrun(probe.outcome) && was != record.header.budget.end() &&
        (!budget.contains(was->first) || budget.at(was->first) > was->second)) {
      amendment.raised.push_back(probe.index);
    }
  }
  std::ranges::sort(amendment.raised);
  return amendment;
}

// A pattern that matches this name alone.
std::string literally(std::string name) {
  for (const char* wildcard : {"\\", "*", "?", "["}) {
    name = replace_all(name, wildcard, std::string("\\") + wildcard);
  }
  return replace_all(name, ",", "?");
}

// Whole tools or models where that takes in no other measured job.
Strings patterns_for(const Conflicts& conflicts, const std::vector<const Cell*>& measured) {
  std::set<const Cell*> concerned;
  for (const auto& [conflict, cells] : conflicts) concerned.insert_range(cells);
  if (concerned.size() == measured.size() && concerned.size() > 1) {
    const auto of_one_tool = [&](const Cell* cell) {
      return cell->plain_tool() == measured.front()->plain_tool();
    };
    if (!std::ranges::all_of(measured, of_one_tool)) return {"*"};
  }
  std::map<std::string, bool> is_exact;
  const auto serves = [&](const std::string& pattern) {
    const auto [known, is_new] = is_exact.try_emplace(pattern);
    if (is_new) {
      known->second = !pattern.empty() && std::ranges::all_of(measured, [&](const Cell* cell) {
        return concerned.contains(cell) || !is_matched(*cell, {pattern});
      });
    }
    return known->second;
  };
  Strings patterns;
  for (const Cell* cell : concerned) {
    if (is_matched(*cell, patterns)) continue;
    const std::string shares = name_with_its_kin(*cell);
    const Strings choices{literally(cell->plain_tool()), literally(cell->plain_model()),
                          literally(cell->tool), shares};
    const auto chosen = std::ranges::find_if(choices, serves);
    patterns.push_back(chosen != choices.end() ? *chosen : cell->name);
  }
  return patterns;
}

[[noreturn]] void refuse_conflicts(const fs::path& study, const StudyPlan& plan,
                                   const Conflicts& conflicts, const Strings& only,
                                   const Strings& patterns) {
  std::string text = "some jobs were measured otherwise than they would be now:";
  bool is_of_order = false;
  for (const auto& [conflict, cells] : conflicts) {
    Strings names;
    for (const Cell* cell : cells) add_once(names, name_with_its_kin(*cell));
    text += fmt::format("\n  {}: {}", conflict.cause, join(names, ", "));
    is_of_order = is_of_order || conflict.is_of_order;
  }
  if (plan.file.empty() && is_of_order) {
    refuse("{}\nPut that back, or choose another --out", text);
  }
  Strings command{"howbig", "study", plan.file, "--out", study};
  if (plan.file.empty() || !is_file(plan.file)) command = {"howbig", "resume", study};
  for (const std::string& pattern : only) command.insert(command.end(), {"--only", pattern});
  for (const std::string& pattern : patterns) command.insert(command.end(), {"--redo", pattern});
  refuse("{}\nPut that back, or set their records aside and measure them again:\n  {}", text,
         shell_line(command));
}

// From 1. The first that is free, less `back`.
fs::path superseded_folder(const fs::path& study, const std::string& name, int back = 0) {
  const fs::path all = study / "superseded" / name;
  int number = 1;
  while (fs::exists(fs::symlink_status(all / std::to_string(number)))) ++number;
  return all / std::to_string(number - back);
}

}  // namespace

Revision::Revision(const fs::path& study, const StudyPlan& plan, const Strings& only,
                   const Strings& redo)
    : study_(study) {
  for (const std::string& pattern : redo) {
    if (std::ranges::any_of(plan.cells,
                            [&](const Cell& cell) { return is_matched(cell, {pattern}); })) {
      continue;
    }
    refuse_option("redo", "'{}' matches no job, tool or model; --dry-run lists the jobs", pattern);
  }
  Conflicts conflicts;
  std::vector<const Cell*> measured;
  for (const Job& job : jobs_of(plan, only)) {
    for (const Cell* cell : job.cells) {
      const fs::path folder = cell_folder(study, *cell);
      if (is_matched(*cell, redo) && is_folder(folder)) {
        if (is_being_written(folder)) {
          refuse_option("redo", "{} is running; stop it first", cell->name);
        }
        set_aside_.insert(cell->name);
      } else if (const auto record = read_record(folder)) {
        measured.push_back(cell);
        if (const auto conflict = consider(*cell, *record)) conflicts[*conflict].push_back(cell);
      }
    }
  }
  if (conflicts.empty()) return;
  Strings patterns = patterns_for(conflicts, measured);
  patterns.insert(patterns.begin(), redo.begin(), redo.end());
  refuse_conflicts(study, plan, conflicts, only, patterns);
}

std::optional<Conflict> Revision::consider(const Cell& cell, const Record& record) {
  const Header& header = record.header;
  const Settings& settings = cell.request.settings;
  Amendment amendment =
      raising(record, settings, budget_that_passes_fit(cell, record).value_or(header.budget));
  const bool is_rebudgeted = amendment.budget != header.budget;
  if (!is_rebudgeted) amendment.request = header.request;
  const bool has_failed = record.result && record.result->is<verdict::Failed>();

  const Order order = parse_setup(reveal(cell.request));
  const auto of_order = order_change(amendment.request, order);
  if (const auto cause = of_order ? of_order : file_change(record, order, hashes_)) {
    const bool has_passed = std::ranges::contains(record.probes, Outcome::ok, &Probe::outcome);
    const bool is_of_worth =
        has_failed ? has_passed && cell.kind != Kind::search : record.has_evidence();
    if (is_of_worth || is_being_written(record.folder)) {
      return Conflict{*cause, of_order.has_value()};
    }
    set_aside_.insert(cell.name);
    return {};
  }
  amendment.changed = runs_of_changed_files(cell, record);
  const bool is_amended = is_rebudgeted || !amendment.changed.empty();
  amendment.retried = failures_to_retry(record);
  if (is_amended || !amendment.retried.empty()) {
    continues_any_ = true;
  } else if (is_complete(cell, record)) {
    done_.insert(cell.name);
  }
  if (is_amended) amendments_[cell.name] = std::move(amendment);
  return {};
}

std::vector<int> Revision::runs_of_changed_files(const Cell& cell, const Record& record) {
  std::vector<int> indices;
  for (const Probe& probe : record.probes) {
    const auto then = probe.files.find(fact::kInstanceFile);
    if (then == probe.files.end() || !cell.asks_for(probe) || !(probe.counts() || probe.outgrown)) {
      continue;
    }
    const fs::path path = fs::path(cell.request.directory) / probe.file;
    if (!hashes_.contains(path)) hashes_[path] = sha256_of_file(path);
    if (hashes_[path] && hashes_[path] != then->second) indices.push_back(probe.index);
  }
  std::ranges::sort(indices);
  return indices;
}

bool Revision::leaves_done(const Job& job) const {
  return std::ranges::all_of(job.cells,
                             [&](const Cell* cell) { return done_.contains(cell->name); });
}

Strings Revision::apply() const {
  for (const std::string& name : set_aside_) {
    const fs::path place = superseded_folder(study_, name);
    if (is_link(study_ / "superseded") || is_link(place.parent_path())) {
      refuse("{} is behind a link; remove the link", place.string());
    }
    make_folder(place.parent_path());
    fs::rename(study_ / "jobs" / name, place);
  }
  std::size_t raised = 0;
  std::size_t changed = 0;
  for (const auto& [name, amendment] : amendments_) {
    Journal(study_ / "jobs" / name).append(amendment);
    raised += amendment.raised.size();
    changed += amendment.changed.size();
  }
  Strings notes;
  if (!set_aside_.empty()) {
    notes.push_back(fmt::format("Set aside in {}: {}", (study_ / "superseded").string(),
                                counted(set_aside_.size(), "record")));
  }
  if (raised > 0) {
    notes.push_back("The budget is higher, so every pass stands, but not " +
                    counted(raised, "overrun"));
  }
  if (changed > 0) {
    notes.push_back("Files have been edited, which voids " + counted(changed, "run"));
  }
  return notes;
}

// Nothing shows whether a library has been installed since, so they are tried if that costs little.
std::vector<int> failures_to_retry(const Record& record) {
  constexpr double kTrifle = 60;
  constexpr double kSmallShare = 0.1;
  if (!record.result || !record.result->is<verdict::Failed>()) return {};
  std::vector<int> indices;
  double seconds = 0;
  for (const Probe& probe : record.probes) {
    if (probe.outcome != Outcome::failed) continue;
    indices.push_back(probe.index);
    seconds += probe.spent();
  }
  std::ranges::sort(indices);
  return seconds < std::max(kTrifle, kSmallShare * record.spent()) ? indices : std::vector<int>();
}

std::optional<fs::path> superseded_record(const fs::path& study, const Cell& cell) {
  const fs::path folder = superseded_folder(study, cell.name, 1);
  return is_folder(folder) ? std::optional(folder) : std::nullopt;
}

}  // namespace howbig
