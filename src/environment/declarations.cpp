#include "environment/declarations.hpp"

#include "base/toml.hpp"
#include "environment/detect.hpp"
#include "order/secrets.hpp"

namespace howbig {
namespace {

// An empty variable counts as unset.
std::optional<fs::path> path_in(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != 0 ? std::optional<fs::path>(value) : std::nullopt;
}

std::optional<fs::path> machine_file(const Order& order) {
  if (const auto& file = order.policy.declaration_file) {
    return fs::path(order.request.directory) / *file;
  }
  if (auto named = path_in("HOWBIG_DECLARE_FILE")) return named;
  auto configuration = path_in("XDG_CONFIG_HOME");
  if (const auto home = path_in("HOME"); home && !configuration) configuration = *home / ".config";
  if (!configuration) return {};
  const fs::path usual = *configuration / "howbig" / "machine.toml";
  return is_file(usual) ? std::optional(usual) : std::nullopt;
}

}  // namespace

void add_declarations(Snapshot& snapshot, const Order& order) {
  StringMap declared = order.policy.declared;
  if (const auto path = machine_file(order)) {
    for (const TomlEntry& entry : parse_toml(read_user_text(*path, 1), *path)) {
      const std::string name = join(entry.path, ".");
      if (looks_secret(name)) {
        refuse_at(entry.where, "{} looks like a secret, and records get published", name);
      }
      if (!entry.is_table) declared.emplace(name, join(entry.values, ", "));
    }
  }
  for (const auto& [name, stated] : declared) {
    const std::string value = redact(stated);
    const auto known = snapshot.facts.find(name);
    if (known == snapshot.facts.end()) {
      note(snapshot.facts, name, value, "declared");
    } else if (!value.empty() &&
               !Condition("fact=" + value).holds_for(to_text(known->second.value))) {
      known->second.declared = value;
      snapshot.warnings.push_back(
          fmt::format("{} is declared as {}, but is {} here; both are recorded", name, value,
                      to_text(known->second.value)));
    }
  }
}

}  // namespace howbig
