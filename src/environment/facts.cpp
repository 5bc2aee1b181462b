#include "environment/facts.hpp"

#include <cmath>
#include <set>

#include <fmt/format.h>

#include "order/units.hpp"

namespace howbig {
namespace {

// What the kernel keeps for itself, and so the RAM that it reports, varies from boot to boot.
bool same_memory(const FactChange& change) {
  const double before = to_number(change.before.value_or("")).value_or(0);
  const double after = to_number(change.after.value_or("")).value_or(0);
  return std::abs(before - after) < 0.02 * before;
}

}  // namespace

std::vector<FactChange> fact_changes(const Snapshot& before, const Snapshot& after) {
  std::set<std::string> names;
  for (const Snapshot* snapshot : {&before, &after}) {
    for (const auto& [name, fact] : snapshot->facts) names.insert(name);
  }
  std::vector<FactChange> changes;
  for (const std::string& name : names) {
    FactChange change{name, before.text(name), after.text(name)};
    if (change.before == change.after || (name == "host.memory" && same_memory(change))) continue;
    changes.push_back(std::move(change));
  }
  return changes;
}

std::string describe(const FactChange& change) {
  const auto shown = [&](const std::optional<std::string>& value) {
    return value ? value->substr(0, is_file_hash(change.name) ? 12 : value->npos) : "(absent)";
  };
  return fmt::format("{}: {} -> {}", change.name, shown(change.before), shown(change.after));
}

bool is_hardware(std::string_view fact) { return fact.starts_with("host.") && fact != "host.name"; }

bool changes_cost(const FactChange& change) {
  static const Strings kFacts{"system.governor",
                              "system.turbo",
                              "system.smt",
                              "process.threads",
                              "process.cgroup.cpus",
                              "process.rlimit.address_space",
                              "process.rlimit.data",
                              "process.rlimit.stack",
                              "process.env.*_THREADS",
                              "process.env.GO*",
                              "process.env.GHCRTS",
                              "process.env.OCAMLRUNPARAM",
                              "process.env.MALLOC_ARENA_MAX",
                              "process.env.LD_PRELOAD",
                              "process.env.PYTORCH_CUDA_ALLOC_CONF",
                              "process.env.JAVA_TOOL_OPTIONS",
                              "process.env.NODE_OPTIONS"};
  if (change.name == "process.affinity") {
    return change.before && change.after &&
           parse_cpu_list(*change.before).size() != parse_cpu_list(*change.after).size();
  }
  return matches_any(kFacts, change.name);
}

bool is_file_hash(std::string_view fact) {
  return fact == fact::kExecutable || fact.starts_with(fact::kFile);
}

std::string hardware_summary(const Snapshot& snapshot) {
  Strings parts;
  if (const auto cpu = snapshot.text("host.cpu")) parts.push_back(*cpu);
  if (const auto cores = snapshot.text("host.cores")) parts.push_back(*cores + " cores");
  if (const auto bytes = to_number(snapshot.text("host.memory").value_or(""))) {
    parts.push_back(format_bytes(*bytes));
  }
  if (const auto gpu = snapshot.text("host.gpu.0.name")) parts.push_back(*gpu);
  return join(parts, ", ");
}

}  // namespace howbig
