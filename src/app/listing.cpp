#include "app/listing.hpp"

#include <algorithm>

#include "environment/facts.hpp"
#include "order/order.hpp"
#include "order/spelling.hpp"

namespace howbig {
namespace {

void find_records(const fs::path& folder, int levels, std::vector<ListedRecord>& records) {
  for (const fs::path& entry : list_folder(folder)) {
    if (!is_folder(entry)) continue;
    if (!is_file(journal_path(entry))) {
      if (levels > 1) find_records(entry, levels - 1, records);
      continue;
    }
    ListedRecord& record = records.emplace_back(ListedRecord{entry});
    try {
      record.parts = read_collection(entry);
      record.is_study = !record.parts.front().cell.name.empty();
    } catch (const UserError& error) {
      record.error = error.problem;
    }
  }
}

Pairs declarations_in(const Collection& parts) {
  Pairs declared;
  for (const Part& part : parts) {
    const Snapshot* snapshot = part.record ? part.record->baseline() : nullptr;
    for (const auto& [name, fact] : snapshot != nullptr ? snapshot->facts : Facts()) {
      const Pairs::value_type entry(name, fact.declared.value_or(to_text(fact.value)));
      if ((fact.source == "declared" || fact.declared) && !std::ranges::contains(declared, entry)) {
        declared.push_back(entry);
      }
    }
  }
  return declared;
}

// What may bear on its bound, each with a spelling that is the same wherever it means the same.
std::map<std::string, std::pair<std::string, std::string>> traits_of(const Record& record) {
  constexpr std::size_t kShortHash = 8;
  const Request& request = record.header.request;
  const std::string command = format_command(request.command);
  std::map<std::string, std::pair<std::string, std::string>> traits{
      {"command", {command, command}}};
  for (const auto& [name, values] : request.settings) {
    const Option* option = find_option(order_options(), name);
    if (option == nullptr || option->has(Option::kDeclares) || option->has(Option::kGuide)) {
      continue;
    }
    auto& [shown, meaning] = traits["--" + name];
    shown = join(values, " ");
    for (const std::string& value : values) meaning += option->canonical(value) + "\n";
  }
  for (const auto& [name, fact] :
       record.baseline() != nullptr ? record.baseline()->facts : Facts()) {
    const std::string text = to_text(fact.value);
    const bool matters = is_hardware(name) || is_file_hash(name) ||
                         changes_cost({name, "0", text}) || name == "host.name";
    if (fact.source == "declared" || fact.source == "enforced" || record.wrote_to(name) ||
        !matters) {
      continue;
    }
    traits[name] = {is_file_hash(name) ? text.substr(0, kShortHash) : text, text};
  }
  return traits;
}

void tell_apart(const std::vector<ListedRecord*>& searches) {
  std::map<std::string, std::map<std::string, std::size_t>> counts;
  for (const ListedRecord* search : searches) {
    for (const auto& [name, trait] : traits_of(*search->parts.front().record)) {
      ++counts[name][trait.second];
    }
  }
  for (ListedRecord* search : searches) {
    for (const auto& [name, trait] : traits_of(*search->parts.front().record)) {
      const bool is_shared = counts[name][trait.second] == searches.size();
      // A file that only some name follows from their commands.
      if (is_shared || (name.starts_with(fact::kFile) && counts[name].size() == 1)) continue;
      search->differences.emplace(
          name == "command" ? search->differences.begin() : search->differences.end(), name,
          trait.first);
    }
  }
}

}  // namespace

Listing list_records(const fs::path& folder) {
  Listing listing;
  if (fs::exists(fs::symlink_status(journal_path(folder)))) return listing;
  find_records(folder, 2, listing.records);
  std::vector<ListedRecord*> searches;
  for (ListedRecord& record : listing.records) {
    record.declared = declarations_in(record.parts);
    if (!record.is_study && record.error.empty()) searches.push_back(&record);
  }
  tell_apart(searches);
  return listing;
}

}  // namespace howbig
