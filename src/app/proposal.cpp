#include "app/proposal.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <ranges>

#include "app/by_hand.hpp"
#include "app/study.hpp"
#include "base/sha256.hpp"
#include "order/spelling.hpp"
#include "study/jobs.hpp"

namespace howbig {
namespace {

std::string as_operand(const std::string& name) {
  return name.starts_with('-') ? "./" + name : name;
}

// Nothing in a word may hide what follows it, or pass for another line.
std::string unmistakable(std::string text) {
  static const RE2 kUnseen(R"([\pC\p{Zl}\p{Zp}])");
  static const RE2 kGap(R"(\pZ{9,})");
  text = replace_all(printable(text, true), "\n", "↵");
  RE2::GlobalReplace(&text, kUnseen, "�");
  RE2::GlobalReplace(&text, kGap, " ␣… ");
  return text;
}

// An order that several jobs share is shown once.
Pairs orders_of(const std::vector<Cell>& cells, const StringMap& slurm) {
  Pairs orders;
  std::map<std::string, std::size_t> sharers;
  for (const Cell& cell : cells) {
    const std::string text = order_text(cell.request);
    if (sharers[text]++ == 0) {
      orders.emplace_back(unmistakable(cell.tool + " on " + cell.model), text);
    }
  }
  for (auto& [name, text] : orders) {
    if (sharers[text] > 1) name += fmt::format(", and {} more", sharers[text] - 1);
  }
  if (!slurm.empty()) {
    orders.emplace_back("Slurm's options", unmistakable(shell_line(as_arguments(slurm))));
  }
  return orders;
}

Settings queueing_settings(const Wish& wish) {
  Settings settings;
  if (!wish.only.empty()) settings["only"] = {wish.only};
  if (!wish.redo.empty()) settings["redo"] = {wish.redo};
  if (wish.venue == Venue::here && !wish.at_once.empty()) settings["jobs"] = {wish.at_once};
  if (wish.venue == Venue::slurm) settings.insert({{"slurm", {""}}, {"wait", {""}}});
  if (wish.venue == Venue::by_hand) settings["print-jobs"] = {""};
  return settings;
}

std::string caution_for(const StudyPlan& recorded, const StudyPlan& plan) {
  const std::set<std::string> names(std::from_range,
                                    plan.cells | std::views::transform(&Cell::name));
  const auto dropped = std::ranges::count_if(
      recorded.cells, [&](const Cell& cell) { return !names.contains(cell.name); });
  std::string text = "This goes on with a record that exists";
  if (recorded.file != plan.file) {
    text += recorded.file.empty() ? ", and was not made from a file"
                                  : ", and was made from " + recorded.file;
  }
  if (dropped == 0) return text + ".";
  return fmt::format("{}. This study lacks {} of it, which will no longer be shown.", text,
                     counted(static_cast<std::size_t>(dropped), "job"));
}

Proposal propose_study(const StudyPlan& plan, const fs::path& folder, Strings words,
                       const Wish& wish) {
  const Settings settings = queueing_settings(wish);
  for (const auto& [name, values] : settings) {
    words.push_back("--" + name + (values.front().empty() ? "" : "=" + values.front()));
  }
  std::vector<JobEstimate> jobs = estimate_jobs(plan, folder, parse<Queueing>(settings));
  std::erase_if(jobs, [](const JobEstimate& job) { return job.done; });
  // As `howbig job` takes them: as patterns, which in a stranger's plan may match other jobs.
  Strings names;
  for (const JobEstimate& job : jobs) {
    std::ranges::transform(job.cells, std::back_inserter(names), &Cell::name);
  }
  const bool is_all = names.size() == plan.cells.size();
  const auto cells =
      names.empty() ? std::vector<Cell>() : cells_of(jobs_of(plan, is_all ? Strings() : names));
  return {std::move(words), orders_of(cells, wish.venue == Venue::slurm ? plan.slurm : StringMap()),
          names.size(), worst_seconds_of(jobs)};
}

}  // namespace

// Just as it is recorded: to conceal what looks like a secret would be to hide what runs.
std::string order_text(const Request& request) {
  Strings lines{format_command(request.command)};
  std::string rest = "in " + shell_quote(request.directory);
  for (const auto& [name, values] : request.settings) {
    const Option* option = find_option(order_options(), name);
    for (const std::string& value : values) {
      if (option != nullptr && option->shape == Shape::script) {
        lines.push_back(fmt::format("{}: {}", name, value));
      } else {
        rest += fmt::format("  --{} {}", name, value.empty() ? "" : format_command({value}));
      }
    }
  }
  lines.push_back(rest);
  std::ranges::transform(lines, lines.begin(), unmistakable);
  return join(lines, "\n");
}

std::string Proposal::digest() const {
  Strings texts;
  std::ranges::transform(orders, std::back_inserter(texts), &Pairs::value_type::second);
  return sha256(dump(texts));
}

Proposal propose(const Workspace& workspace, const Wish& wish) {
  const fs::path folder = workspace.inside(wish.record);
  const std::string record = as_operand(wish.record);
  if (!wish.file.empty()) {
    const StudyPlan plan = plan_for(workspace.study_file(wish.file), folder);
    if (!is_file(journal_path(folder)) && !list_folder(folder).empty()) {
      refuse("{} holds other files; choose a new folder for the record", wish.record);
    }
    Proposal proposal =
        propose_study(plan, folder, {"study", as_operand(wish.file), "--out", record}, wish);
    if (const auto recorded = read_study(folder)) proposal.caution = caution_for(*recorded, plan);
    return proposal;
  }
  const auto plan = plan_to_resume(folder);
  if (plan && wish.size.empty()) {
    Proposal proposal = propose_study(*plan, folder, {"resume", record}, wish);
    if (!plan->file.empty()) {
      proposal.caution =
          "This goes on with the study as it was launched. For later changes to its file, launch "
          "that.";
    }
    return proposal;
  }
  Proposal proposal{.words = {wish.size.empty() ? "resume" : "probe", record}, .jobs = 1};
  const bool on_slurm = plan && wish.venue == Venue::slurm;
  if (plan) {
    proposal.orders =
        orders_of({search_named(*plan, wish.job)}, on_slurm ? plan->slurm : StringMap());
    proposal.words.push_back(wish.job);
  } else {
    proposal.orders = {{"the search", order_text(without_cap(require_record(folder).header))}};
  }
  if (!wish.size.empty()) proposal.words.push_back(std::to_string(parse_size(wish.size)));
  if (on_slurm) proposal.words.emplace_back("--slurm");
  return proposal;
}

Strings stop_command(const std::string& record, const std::string& job) {
  Strings words{"stop", as_operand(record)};
  if (!job.empty()) words.push_back("--only=" + job);
  return words;
}

}  // namespace howbig
