#include "environment/continuity.hpp"

#include <algorithm>

#include "base/sha256.hpp"
#include "environment/facts.hpp"
#include "order/named_files.hpp"
#include "order/secrets.hpp"
#include "order/spelling.hpp"

namespace howbig {
namespace {

std::string redo_command(const Record& job, const std::string& pattern) {
  return shell_line(
      {"howbig", "resume", job.folder.parent_path().parent_path(), "--redo", pattern});
}

[[noreturn]] void refuse_to_resume(const Record& record, const std::string& why) {
  if (!record.header.tool.empty()) {
    refuse("cannot resume {}: {}. To set it aside and measure it again: {}", record.folder.string(),
           why, redo_command(record, record.folder.filename()));
  }
  refuse(
      "cannot resume {0}: {1}. Start a new search with another --out, and --from {0} to use its "
      "probes as hints",
      record.folder.string(), why);
}

}  // namespace

std::optional<std::string> unlikeness(const Snapshot& then, const Snapshot& now) {
  for (const FactChange& change : fact_changes(then, now)) {
    if (is_hardware(change.name)) return "the hardware changed (" + describe(change) + ")";
    if (changes_cost(change)) {
      return "the target would run under other conditions (" + describe(change) +
             "), unless you put that back";
    }
  }
  return {};
}

void check_same_machine(const Record& record, const Snapshot& now) {
  if (!record.has_evidence() || record.baseline() == nullptr) return;
  if (const auto why = unlikeness(*record.baseline(), now)) refuse_to_resume(record, *why);
}

void check_same_files(const Record& sibling, const Order& order, const Snapshot& now) {
  const Snapshot* then = sibling.baseline();
  if (then == nullptr || !sibling.has_evidence() ||
      sibling.header.request.values_of("cwd") != order.request.values_of("cwd")) {
    return;
  }
  for (const NamedFile& file : named_files(order, first_bindings(order))) {
    const bool is_program = file.role == NamedFile::Role::executable;
    if (!then->text(file.key) || sibling.wrote_to(file.key) ||
        file.role == NamedFile::Role::redirection ||
        (is_program && sibling.header.request.command.front() != order.request.command.front())) {
      continue;
    }
    if (then->text(file.key) == now.text(file.key)) continue;
    refuse(
        "{} changed since {} was measured, and one study compares one build; put the file back, or "
        "let this name all the jobs that used it: {}",
        file.path.string(), sibling.folder.string(),
        shell_line({"howbig", "resume", sibling.folder.parent_path().parent_path()}));
  }
}

std::optional<std::string> order_change(const Request& then, const Order& order) {
  const Strings changes = order_differences(conceal(then), conceal(order.request));
  if (changes.empty()) return {};
  return "the order changed (" + join(changes, "; ") + ")";
}

std::optional<std::string> file_change(const Record& record, const Order& order, Hashes& hashes) {
  if (!record.has_evidence() || record.baseline() == nullptr) return {};
  const std::vector<NamedFile> files = named_files(order, first_bindings(order));
  for (const auto& [key, fact] : record.baseline()->facts) {
    if (!is_file_hash(key) || record.wrote_to(key)) continue;
    const auto file = std::ranges::find_if(files, [&](const NamedFile& f) { return f.key == key; });
    if (file == files.end()) return key + " is gone";
    if (file->role == NamedFile::Role::redirection) continue;
    if (!hashes.contains(file->path)) hashes[file->path] = sha256_of_file(file->path);
    if (hashes[file->path] != to_text(fact.value)) {
      return file->path.string() + " changed since it was measured";
    }
  }
  return {};
}

void check_same_order(const Record& record, const Order& order) {
  Hashes hashes;
  if (const auto why = order_change(record.header.request, order)) refuse_to_resume(record, *why);
  if (const auto why = file_change(record, order, hashes)) refuse_to_resume(record, *why);
}

}  // namespace howbig
