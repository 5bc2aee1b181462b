#include "study/agreement.hpp"

#include <algorithm>
#include <set>
#include <tuple>

namespace howbig {
namespace {

void warn_of_changed_files(const Collection& parts, Strings& warnings) {
  const std::string key = fact::kInstanceFile;
  std::map<std::pair<std::string, std::string>, std::set<std::string>> hashes;
  for (const Part& part : parts) {
    if (!part.record || part.cell.files.empty()) continue;
    for (const Probe& probe : part.record->probes) {
      if (probe.counts() && probe.files.contains(key) && part.cell.asks_for(probe)) {
        hashes[{part.cell.job, probe.file}].insert(probe.files.at(key));
      }
    }
  }
  for (const auto& [place, seen] : hashes) {
    if (seen.size() < 2) continue;
    warnings.push_back(
        place.second +
        " was not the same file in all its runs; run the study again to measure it as it is now");
  }
}

// Each is a model and a metric. Tools that have yet to run may still be compared.
void warn_of_unchecked(const Collection& parts,
                       const std::set<std::pair<std::string, std::string>>& unchecked,
                       Strings& warnings) {
  std::set<std::string> under_way;
  for (const Part& part : parts) {
    if (part.state == JobState::queued || part.state == JobState::running) {
      under_way.insert(part.cell.model);
    }
  }
  for (const auto& [model, name] : unchecked) {
    if (under_way.contains(model)) continue;
    warnings.push_back(fmt::format(
        "{}: nothing was compared, as no two tools reported {} at one size; give them instances "
        "in common",
        model, name));
  }
}

void tell_the_first(const std::map<std::string, Strings>& disagreements, Strings& warnings) {
  constexpr std::ptrdiff_t kMostTold = 10;
  for (const auto& [model, all] : disagreements) {
    warnings.insert(warnings.end(), all.begin(),
                    all.begin() + std::min(kMostTold, std::ssize(all)));
    if (std::ssize(all) <= kMostTold) continue;
    warnings.push_back(
        fmt::format("{}: the tools disagree on {} more", model, std::ssize(all) - kMostTold));
  }
}

}  // namespace

Agreement check_agreement(const Collection& parts) {
  using Instance = std::tuple<std::string, Subject, std::string>;
  std::map<Instance, std::set<std::pair<std::string, std::string>>> reports;
  std::set<std::string> unreported;
  std::set<std::pair<std::string, std::string>> unchecked;
  for (const auto& [cell, record, state, error] : parts) {
    if (!record || cell.agree.empty()) continue;
    for (const std::string& name : cell.agree) unchecked.emplace(cell.model, name);
    for (const Probe& probe : record->probes) {
      if (probe.outcome != Outcome::ok || !cell.asks_for(probe)) continue;
      for (const std::string& name : cell.agree) {
        if (const auto found = probe.metrics.find(name); found != probe.metrics.end()) {
          // As text, in which 1e3 and 1000 are the same.
          reports[{cell.model, probe.subject(), name}].emplace(to_text(found->second), cell.tool);
        } else {
          unreported.insert(fmt::format(
              "{} does not report {} in some or all of its runs, whose agreement is not checked",
              cell.tool, name));
        }
      }
    }
  }
  Agreement agreement{{unreported.begin(), unreported.end()}};
  std::map<std::string, Strings> disagreements;  // By model.
  for (const auto& [instance, values] : reports) {
    const auto& [model, subject, name] = instance;
    const bool is_agreed = values.begin()->first == values.rbegin()->first;
    const std::string& first_tool = values.begin()->second;
    if (std::ranges::any_of(values,
                            [&](const auto& claim) { return claim.second != first_tool; })) {
      unchecked.erase({model, name});
      ++agreement.compared;
      agreement.agreed += static_cast<std::size_t>(is_agreed);
    }
    if (is_agreed) continue;
    Strings claims;
    for (const auto& [value, tool] : values) {
      claims.push_back(fmt::format("{} reports {}", tool, value));
    }
    agreement.disputed[model].insert({.n = subject.n, .file = subject.file});
    disagreements[model].push_back(fmt::format("{} at {}: the tools disagree on {}: {}", model,
                                               subject.text("size "), name, join(claims, ", ")));
  }
  tell_the_first(disagreements, agreement.warnings);
  warn_of_unchecked(parts, unchecked, agreement.warnings);
  warn_of_changed_files(parts, agreement.warnings);
  return agreement;
}

}  // namespace howbig
