#include "journal/collection.hpp"

#include <set>
#include <tuple>

#include <fmt/format.h>

namespace howbig {

Collection read_cells(const fs::path& folder, const StudyPlan& plan, Depth depth) {
  Collection parts;
  for (const Cell& cell : plan.cells) {
    const fs::path home = cell_folder(folder, cell);
    parts.push_back({cell, read_record(home, depth), read_file(error_path(home)).value_or("")});
  }
  return parts;
}

Collection read_collection(const fs::path& folder, Depth depth) {
  if (const auto plan = read_study(folder)) return read_cells(folder, *plan, depth);
  Record record = require_record(folder);
  const Header& header = record.header;
  Cell cell{.kind = header.kind,
            .tool = header.tool.empty() ? format_command(header.request.command) : header.tool,
            .model = header.model,
            .request = header.request};
  return {{std::move(cell), std::move(record)}};
}

Agreement check_agreement(const Collection& parts) {
  using Instance = std::tuple<std::string, Size, std::string>;
  std::map<Instance, std::set<std::pair<std::string, std::string>>> reports;
  std::set<std::string> unreported;
  for (const auto& [cell, record, error] : parts) {
    if (!record || cell.agree.empty()) continue;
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
    if (values.begin()->first == values.rbegin()->first) continue;
    Strings claims;
    for (const auto& [value, tool] : values) {
      claims.push_back(fmt::format("{} reports {}", tool, value));
    }
    const auto& [model, n, name] = instance;
    agreement.holds = false;
    agreement.warnings.push_back(fmt::format("{} at size {}: the tools disagree on {}: {}", model,
                                             n, name, join(claims, ", ")));
  }
  return agreement;
}

}  // namespace howbig
