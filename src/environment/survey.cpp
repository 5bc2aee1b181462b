#include "environment/survey.hpp"

#include "base/sha256.hpp"
#include "environment/declarations.hpp"
#include "environment/describers.hpp"
#include "environment/detect.hpp"
#include "order/named_files.hpp"
#include "order/secrets.hpp"
#include "order/units.hpp"

namespace howbig {
namespace {

void note_variables(Facts& facts, const Policy& policy, const Devices& devices) {
  Strings names{"GOMEMLIMIT",
                "GOGC",
                "GHCRTS",
                "OCAMLRUNPARAM",
                "MALLOC_ARENA_MAX",
                "LD_LIBRARY_PATH",
                "LD_PRELOAD",
                "CUDA_VISIBLE_DEVICES",
                "PYTORCH_CUDA_ALLOC_CONF"};
  names.append_range(thread_variables());
  names.append_range(policy.recorded_variables);
  // These can hold passwords, so only their heap flags are kept.
  for (const std::string name : {"JAVA_TOOL_OPTIONS", "NODE_OPTIONS"}) {
    static const Pattern kHeapFlag(
        R"(^(-Xm[sxn]|-Xss|-XX:\w*RAMPercentage=|--max[-_]\w+[-_]space[-_]size=)[\w.]+$)");
    const char* options = std::getenv(name.c_str());
    Strings flags;
    for (const std::string_view flag : split(options != nullptr ? options : "", " \t\n")) {
      if (kHeapFlag.first_line(flag)) flags.emplace_back(flag);
    }
    note(facts, "process.env." + name, join(flags, " "));
  }
  for (const std::string& name : names) {
    if (const char* value = std::getenv(name.c_str())) {
      note(facts, "process.env." + name, redact(value));
    }
  }
  for (const auto& [name, value] : devices.environment) {
    facts.erase("process.env." + name);
    note(facts, "process.env." + name, redact(value), "enforced");
  }
}

void note_target(Facts& facts, const Order& order) {
  fs::path checkout = order.request.directory;
  for (const NamedFile& file : named_files(order, first_bindings(order))) {
    if (file.varies) continue;
    if (const auto hash = sha256_of_file(file.path)) facts[file.key] = {*hash, "detected"};
    if (file.role != NamedFile::Role::executable) continue;
    note(facts, fact::kPath, redact(file.path));
    describe_cmake(facts, file.path);
    const bool given_by_path = order.request.command.front().contains("/");
    if (given_by_path && checkout_root(file.path.parent_path())) checkout = file.path.parent_path();
  }
  describe_git(facts, checkout);
}

std::optional<std::string> violation(const Snapshot& snapshot, const Condition& condition) {
  const auto actual = snapshot.text(condition.fact);
  if (actual && condition.holds_for(*actual)) return {};
  const std::string asked = condition.fact + condition.relation + condition.wanted;
  if (actual) return fmt::format("{} does not hold: it is {} here", asked, *actual);
  Strings known;
  for (const auto& [name, fact] : snapshot.facts) known.push_back(name);
  return fmt::format("{} cannot be checked: that fact is not known here{}", asked,
                     suggestion(condition.fact, known));
}

}  // namespace

Snapshot survey(const Order& order, const Devices& devices, bool run_describers) {
  const Policy& policy = order.policy;
  Snapshot snapshot;
  Facts& facts = snapshot.facts;
  detect_machine(facts);
  detect_process(facts);
  describe_gpus(facts);
  note_variables(facts, policy, devices);
  note(facts, "process.affinity", format_cpu_list(policy.cpus), "enforced");
  if (policy.threads) note(facts, "process.threads", std::to_string(*policy.threads), "enforced");
  note_target(facts, order);

  Launch as_target{.directory = order.request.directory,
                   .environment = devices.environment,
                   .cpus = policy.cpus};
  for (const auto& [name, script] : policy.describers) {
    as_target.command = shell_command(script);
    if (run_describers) describe_with(snapshot, name, as_target);
  }
  add_declarations(snapshot, order);

  Sha256 hash;
  for (const auto& [name, fact] : facts) {
    hash.add(fmt::format("{}={} {} {}\n", name, to_text(fact.value), fact.source,
                         fact.declared.value_or("")));
  }
  snapshot.id = hash.finish().substr(0, 12);
  return snapshot;
}

void verify(Snapshot& snapshot, const Policy& policy) {
  for (const Condition& condition : policy.required) {
    if (const auto problem = violation(snapshot, condition)) {
      refuse_option("require", "{} (howbig env lists the facts)", *problem);
    }
  }
  for (const Condition& condition : policy.advised) {
    if (const auto problem = violation(snapshot, condition)) {
      snapshot.warnings.push_back(redact(*problem));
    }
  }
}

}  // namespace howbig
