#include "report/mixtures.hpp"

#include <algorithm>
#include <set>

#include "environment/facts.hpp"

namespace howbig {
namespace {

// A model may have a program or a working directory of its own, in which a name is another file.
Strings identity_of(const std::string& key, const Request& request) {
  const bool program = key == fact::kExecutable && !request.command.empty();
  const std::string name = program ? request.command.front() : "";
  const bool absolute = name.starts_with('/') || key.starts_with(fmt::format("{}/", fact::kFile));
  return {key, name, absolute ? "" : join(request.values_of("cwd"), "")};
}

}  // namespace

bool hardware_differs(const std::vector<const Record*>& records) {
  const Snapshot* first = nullptr;
  for (const Record* record : records) {
    const Snapshot* snapshot = record->baseline();
    if (first == nullptr) first = snapshot;
    if (snapshot == nullptr || snapshot->id == first->id) continue;
    for (const FactChange& change : fact_changes(*first, *snapshot)) {
      if (is_hardware(change.name)) return true;
    }
  }
  return false;
}

std::map<std::string, Parts> differing_files(const Parts& parts) {
  struct Use {
    std::set<std::string> hashes;
    Parts users;
    bool written = false;
  };
  std::map<Strings, Use> uses;
  for (const Part* part : parts) {
    if (!part->record || !part->record->has_evidence() || part->record->baseline() == nullptr) {
      continue;
    }
    const Record& record = *part->record;
    for (const auto& [key, fact] : record.baseline()->facts) {
      if (!is_file_hash(key)) continue;
      Use& use = uses[identity_of(key, record.header.request)];
      use.written = use.written || record.wrote_to(key);
      use.hashes.insert(to_text(fact.value));
      use.users.push_back(part);
    }
  }
  std::map<std::string, Parts> differing;
  for (const auto& [identity, use] : uses) {
    if (use.written || use.hashes.size() < 2) continue;
    auto& users = differing[identity.front()];
    users.append_range(use.users);
  }
  return differing;
}

}  // namespace howbig
