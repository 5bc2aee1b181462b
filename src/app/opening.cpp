#include "app/opening.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "base/clock.hpp"
#include "base/machine.hpp"
#include "base/sha256.hpp"
#include "environment/describers.hpp"
#include "environment/survey.hpp"
#include "order/named_files.hpp"
#include "order/secrets.hpp"
#include "order/units.hpp"
#include "probe/preflight.hpp"
#include "probe/process_runner.hpp"

namespace howbig {
namespace {

bool has_evidence(const Record& record) { return !as_trials(record.probes).empty(); }

[[noreturn]] void refuse_to_resume(const Record& record, const std::string& why) {
  refuse(
      "cannot resume {0}: {1}. Start a new search with another --out, and --from {0} to use its "
      "probes as hints",
      record.folder.string(), why);
}

void check_machine(const Record& record, const Snapshot& now) {
  if (!has_evidence(record) || record.baseline() == nullptr) return;
  for (const FactChange& change : fact_changes(*record.baseline(), now)) {
    if (is_hardware(change.name)) {
      refuse_to_resume(record, "the hardware changed (" + describe(change) + ")");
    }
    if (changes_cost(change)) {
      refuse_to_resume(record, "the target would run under other conditions (" + describe(change) +
                                   "), unless you put that back");
    }
  }
}

void check_same_files(const Order& order, const Snapshot& now, const Record& sibling) {
  const Snapshot* then = sibling.baseline();
  if (then == nullptr || !has_evidence(sibling) ||
      sibling.header.request.settings.one("cwd") != order.request.settings.one("cwd")) {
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
        "move the jobs that used it out of the record",
        file.path.string(), sibling.folder.string());
  }
}

// Folders of these names would be written into, and cleared out.
void check_unclaimed(const fs::path& folder) {
  for (const char* name : {"output", "scratch"}) {
    if (!fs::exists(fs::symlink_status(journal_path(folder))) &&
        !list_folder(folder / name).empty()) {
      refuse("{} already exists and is not howbig's; choose another --out",
             (folder / name).string());
    }
  }
}

Header new_header(const Opening& opening) {
  const Order& order = opening.order;
  Header header = opening.header;
  header.request = conceal(order.request);
  header.budget = order.problem.budget;
  header.root = checkout_root(order.request.directory).value_or(order.request.directory);
  header.folder = full_path(opening.folder);
  header.created_at = timestamp();
  constexpr std::ptrdiff_t kMostHints = 100;
  const std::vector<Trial>& hints = order.problem.hints;
  header.hints.assign(hints.end() - std::min(std::ssize(hints), kMostHints), hints.end());
  return header;
}

Placement place(const Inspection& inspection) {
  Placement placement{inspection.devices.environment, {}};
  for (const Gpu& gpu : inspection.devices.gpus) placement.gpus.push_back(gpu.index);
  return placement;
}

}  // namespace

Inspection inspect(const Order& order, bool run_describers) {
  check_launchable(order);
  Inspection inspection{claim_devices(order.policy, order.limit("gpu_memory").has_value()), {}};
  inspection.snapshot = survey(order, inspection.devices, run_describers);
  if (const double total = MemorySupply().total(); order.limit("memory") > total) {
    inspection.snapshot.warnings.push_back(
        fmt::format("--memory is more than the {} that there is here", format_bytes(total)));
  }
  // A requirement may be on what a describer would have said.
  if (run_describers || order.policy.describers.empty()) verify(inspection.snapshot, order.policy);
  return inspection;
}

void check_continues(const Record& record, const Order& order) {
  if (const Strings changes =
          order_differences(conceal(record.header.request), conceal(order.request));
      !changes.empty()) {
    refuse_to_resume(record, "the order changed (" + join(changes, "; ") + ")");
  }
  if (!has_evidence(record) || record.baseline() == nullptr) return;
  const std::vector<NamedFile> files = named_files(order, first_bindings(order));
  for (const auto& [key, fact] : record.baseline()->facts) {
    if (!is_file_hash(key) || record.wrote_to(key)) continue;
    const auto file = std::find_if(files.begin(), files.end(),
                                   [&key = key](const NamedFile& f) { return f.key == key; });
    if (file == files.end()) refuse_to_resume(record, key + " is gone");
    if (file->role != NamedFile::Role::redirection &&
        sha256_of_file(file->path) != to_text(fact.value)) {
      refuse_to_resume(record, file->path.string() + " changed since it was measured");
    }
  }
}

fs::path fresh_folder(const std::string& name) {
  const fs::path parent = "howbig-runs";
  within("give --out, as the default will not do", [&] { make_folder(parent); });
  std::string stem = timestamp().substr(0, 19) + "-" + name.substr(0, 40);
  std::erase_if(stem, [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '-' && c != '_';
  });
  for (int copy = 1;; ++copy) {
    fs::path folder = parent / (copy == 1 ? stem : fmt::format("{}-{}", stem, copy));
    if (::mkdir(folder.c_str(), 0777) == 0) return folder;
    if (errno != EEXIST) refuse_errno("cannot create {} (give --out)", folder.string());
  }
}

Session open_session(Opening opening, std::shared_ptr<Launcher>& launcher, Observer& observer) {
  Order& order = opening.order;
  Inspection inspection = inspect(order);
  for (const Record& sibling : opening.siblings)
    check_same_files(order, inspection.snapshot, sibling);
  fs::path& folder = opening.folder;
  if (folder.empty()) folder = fresh_folder(fs::path(order.request.command.front()).filename());
  check_unclaimed(folder);
  Journal journal(folder);

  std::optional<Record> record = read_record(folder);
  if (!record) {
    record = Record{folder, new_header(opening)};
    journal.append(record->header);
  } else if (!opening.resume) {
    refuse("{} already holds a record; add --resume to go on with it, or choose another --out",
           folder.string());
  } else if (record->header.kind != opening.header.kind) {
    refuse_to_resume(*record, "it holds a " + record->header.kind);
  } else {
    check_continues(*record, order);
    check_machine(*record, inspection.snapshot);
    order.problem.budget = record->header.budget;
  }

  if (!launcher) launcher = std::make_shared<Launcher>();
  const int cpu = order.policy.cpus.empty() ? allowed_cpus().front() : order.policy.cpus.front();
  auto runner = make_process_runner(order, place(inspection), full_path(folder), launcher);
  return Session({std::move(journal), std::move(*record), std::move(inspection.snapshot),
                  std::move(runner), std::move(order), opening.lock_file, cpu},
                 observer);
}

}  // namespace howbig
