#include "study/collection.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "order/secrets.hpp"
#include "study/instances.hpp"

namespace howbig {

namespace {

// Release 1.0.0 recorded commands as they were typed.
Part for_showing(Part part) {
  part.cell.request = conceal(std::move(part.cell.request));
  if (part.record) part.record->header.request = conceal(std::move(part.record->header.request));
  return part;
}

}  // namespace

Collection read_cells(const fs::path& folder, const StudyPlan& plan, Depth depth) {
  Collection parts;
  for (const Cell& cell : plan.cells) {
    JobJournal job = read_job(cell_folder(folder, cell), depth);
    // What is unfinished has no result to sum it up, and its setback may since have been undone.
    const bool unsettled = job.record && (!job.record->result || !job.setback.empty());
    if (depth == Depth::ends && unsettled) job = read_job(cell_folder(folder, cell));
    if (job.record && !job.setback.empty() && is_complete(cell, *job.record)) job.setback.clear();
    parts.push_back(for_showing({cell, std::move(job.record), std::move(job.setback)}));
  }
  return parts;
}

Collection read_collection(const fs::path& folder, Depth depth) {
  if (const auto plan = read_study(folder)) return read_cells(folder, *plan, depth);
  Part part = for_showing({{}, require_record(folder)});
  const Header& header = part.record->header;
  part.cell = {.kind = header.kind,
               .tool = header.tool.empty() ? format_command(header.request.command) : header.tool,
               .model = header.model,
               .request = header.request};
  return {std::move(part)};
}

Agreement check_agreement(const Collection& parts) {
  using Instance = std::tuple<std::string, Size, std::string>;
  std::map<Instance, std::set<std::pair<std::string, std::string>>> reports;
  std::set<std::string> unreported;
  std::set<std::pair<std::string, std::string>> unchecked;
  for (const auto& [cell, record, error] : parts) {
    if (!record || cell.agree.empty()) continue;
    for (const std::string& name : cell.agree) unchecked.emplace(cell.model, name);
    for (const Probe& probe : record->probes) {
      if (probe.outcome != Outcome::ok) continue;
      for (const std::string& name : cell.agree) {
        if (const auto found = probe.metrics.find(name); found != probe.metrics.end()) {
          // As text, in which 1e3 and 1000 are the same.
          reports[{cell.model, probe.n, name}].emplace(to_text(found->second), cell.tool);
        } else {
          unreported.insert(fmt::format("{} does not report {}, so its agreement is not checked",
                                        cell.tool, name));
        }
      }
    }
  }
  Agreement agreement{true, {unreported.begin(), unreported.end()}};
  for (const auto& [instance, values] : reports) {
    const auto& [model, n, name] = instance;
    const std::string& first_tool = values.begin()->second;
    if (std::ranges::any_of(values,
                            [&](const auto& claim) { return claim.second != first_tool; })) {
      unchecked.erase({model, name});
      ++agreement.compared;
    }
    if (values.begin()->first == values.rbegin()->first) continue;
    Strings claims;
    for (const auto& [value, tool] : values) {
      claims.push_back(fmt::format("{} reports {}", tool, value));
    }
    agreement.holds = false;
    agreement.warnings.push_back(fmt::format("{} at size {}: the tools disagree on {}: {}", model,
                                             n, name, join(claims, ", ")));
  }
  for (const auto& [model, name] : unchecked) {
    agreement.warnings.push_back(fmt::format(
        "{}: nothing was compared, as no two tools reported {} at one size; give them instances "
        "in common",
        model, name));
  }
  return agreement;
}

}  // namespace howbig
