#include "app/opening.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "base/clock.hpp"
#include "base/machine.hpp"
#include "environment/continuity.hpp"
#include "environment/describers.hpp"
#include "environment/seats.hpp"
#include "environment/survey.hpp"
#include "order/secrets.hpp"
#include "probe/preflight.hpp"
#include "slurm/cluster.hpp"

namespace howbig {
namespace {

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

Header new_header(const Opening& opening, const fs::path& folder) {
  const Order& order = opening.order;
  Header header = opening.header;
  header.request = conceal(order.request);
  header.budget = order.problem.budget;
  header.root = checkout_root(order.request.directory).value_or(order.request.directory);
  header.folder = full_path(folder);
  header.created_at = timestamp();
  constexpr std::ptrdiff_t kMostHints = 100;
  const std::vector<Trial>& hints = order.problem.hints;
  header.hints.assign(hints.end() - std::min(std::ssize(hints), kMostHints), hints.end());
  header.same_program = order.problem.same_program;
  return header;
}

// The first node stands in for this machine, which may be nothing like it.
std::unique_ptr<Cluster> reach_cluster(Opening& opening, std::optional<Journal>& journal,
                                       Observer& observer) {
  check_launchable(opening.order);
  const fs::path& out = opening.destination.out;
  const auto record = out.empty() ? std::nullopt : read_record(out);
  if (record) check_resumable(*record, opening);
  if (record &&
      std::ranges::any_of(record->probes, [](const Probe& probe) { return !probe.cpus.empty(); })) {
    refuse_option("slurm",
                  "the probes of {0} have had a part of a machine, and would now have all of one; "
                  "start a new search with --from {0}",
                  out.string());
  }
  // The lock shows the search to `stop` and the workbench while it waits, and keeps a second from
  // waiting too.
  if (!out.empty()) {
    check_unclaimed(out);
    journal.emplace(out, Journal::IfUnwritten::remove);
    touch(journal_path(out));
  }
  const Snapshot* baseline = record && record->has_evidence() ? record->baseline() : nullptr;
  auto cluster = std::make_unique<Cluster>(
      opening.order, opening.slurm, baseline != nullptr ? std::optional(*baseline) : std::nullopt,
      Cluster::Voice{[&](const std::string& text) { observer.noted(text); },
                     [&](const std::string& text) { observer.warned(text); }});
  opening.order.problem.budget = cluster->budget();
  return cluster;
}

}  // namespace

Inspection inspect(const Order& order, bool run_describers) {
  check_launchable(order);
  Inspection inspection{claim_devices(order.policy, order.limit(resource::kGpuMemory).has_value()),
                        {}};
  inspection.snapshot = survey(order, inspection.devices, run_describers);
  if (const double total = MemorySupply().total(); order.limit(resource::kMemory) > total) {
    inspection.snapshot.warnings.push_back(
        fmt::format("--memory is more than the {} that there is here", format_bytes(total)));
  }
  for (const Gpu& gpu : inspection.devices.gpus) {
    if (gpu.bytes > 0 && order.limit(resource::kGpuMemory) > gpu.bytes) {
      inspection.snapshot.warnings.push_back(
          fmt::format("--gpu-memory is more than the {} of GPU {}, which is then the limit",
                      format_bytes(gpu.bytes), gpu.index));
    }
  }
  // A requirement may be on what a describer would have said.
  if (run_describers || order.policy.describers.empty()) verify(inspection.snapshot, order.policy);
  return inspection;
}

void Destination::check() const {
  if (resume && out.empty()) {
    refuse_option("resume", "it needs --out, to know which record to go on with");
  }
}

fs::path Destination::folder(const std::string& name) const {
  if (!out.empty()) return out;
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

void check_resumable(const Record& record, const Opening& opening) {
  const std::string folder = record.folder;
  if (!opening.destination.resume) {
    refuse("{} already holds a record; add --resume to go on with it, or choose another --out",
           folder);
  }
  if (record.header.kind != opening.header.kind) {
    refuse(
        "cannot resume {0}: it holds a {1}; choose another --out, and give --from {0} to learn "
        "from it",
        folder, name_of(record.header.kind));
  }
  check_same_order(record, opening.order);
}

Session open_session(Opening opening, Context& context) {
  Order& order = opening.order;
  std::optional<Journal> journal;
  auto cluster = order.workers.slurm ? reach_cluster(opening, journal, context.observer) : nullptr;
  Inspection inspection = cluster ? Inspection{{}, cluster->first_snapshot()} : inspect(order);
  if (const fs::path& out = opening.destination.out;
      !cluster && (out.empty() || !is_file(journal_path(out)))) {
    seats_for(order, inspection.devices, {});  // So that a refusal leaves no record.
  }
  for (const Record& sibling : opening.siblings) {
    check_same_files(sibling, order, inspection.snapshot);
  }
  const fs::path folder =
      opening.destination.folder(fs::path(order.request.command.front()).filename());
  check_unclaimed(folder);
  if (!journal) journal.emplace(folder);

  std::optional<Record> record = read_record(folder);
  if (!record) {
    record = Record{folder, new_header(opening, folder)};
    journal->append(record->header);
  } else {
    check_resumable(*record, opening);
    check_same_machine(*record, inspection.snapshot);
    order.problem.budget = record->header.budget;
  }
  if (cluster) cluster->work_for(full_path(folder), order.problem.budget);
  std::unique_ptr<Runner> runner = std::move(cluster);
  if (!runner) {
    runner = context.make_runner(order, {seats_for(order, inspection.devices, *record)},
                                 full_path(folder));
  }
  return Session({std::move(*journal), std::move(*record), std::move(inspection.snapshot),
                  std::move(runner), std::move(order), opening.lock_file},
                 context);
}

}  // namespace howbig
