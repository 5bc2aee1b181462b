#include "driver/steady_files.hpp"

#include <algorithm>

#include "base/sha256.hpp"

namespace howbig {
namespace {

[[noreturn]] void refuse_edit(const fs::path& path) {
  refuse(
      "{} changed during the search, so its probes no longer measure one thing; start a new "
      "search, with --from this one to save time (and with --output-file, if the target writes it)",
      path.string());
}

bool wrote(const Probe& probe, const std::string& key) {
  return std::ranges::count(probe.changed_files, key) > 0;
}

// A file that is missing or empty is no program.
bool held_nothing(const std::string& hash) {
  static const std::string kOfNothing = sha256("");
  return hash.empty() || hash == kOfNothing;
}

}  // namespace

SteadyFiles::SteadyFiles(Order order, const Record& record, const Snapshot& snapshot,
                         std::unique_ptr<Runner> runner)
    : order_(std::move(order)), runner_(std::move(runner)) {
  for (const NamedFile& file : named_files(order_, first_bindings(order_))) {
    if (file.varies) continue;
    // A probe that wrote to it has its own hash of it, which is checked at the next.
    const Stamp stamp = record.wrote_to(file.key) ? Stamp() : stamp_of(file.path);
    known_[file.key] = {Nature::fixed, snapshot.text(file.key).value_or(""), stamp, file.path};
  }
  for (const Probe& probe : record.probes) recall(record, probe);
}

void SteadyFiles::recall(const Record& record, const Probe& probe) {
  const Snapshot* baseline = record.baseline();
  for (const std::string& key : probe.changed_files) {
    Known& known = known_[key];
    const bool prepared = probe.files.contains(key);
    if (known.nature == Nature::fixed && !prepared && baseline != nullptr &&
        !held_nothing(baseline->text(key).value_or(""))) {
      known.written_from = probe.n;
    }
    known.nature = prepared && known.nature == Nature::fixed ? Nature::built : Nature::product;
    if (prepared) known.hash = probe.files.at(key);
  }
  if (probe.outcome != Outcome::interrupted) sizes_.insert(probe.n);
}

void SteadyFiles::check_before(const NamedFile& file) {
  Known& known = known_[file.key];
  known.path = file.path;
  if (file.role == NamedFile::Role::redirection) known = {Nature::product};
  const Stamp stamp = stamp_of(file.path);
  if (std::exchange(known.stamp, stamp) == stamp || known.nature > Nature::built) return;
  const std::string hash = sha256_of_file(file.path).value_or("");
  if (held_nothing(known.hash)) known.hash = hash;
  if (hash == known.hash) return;
  // Early on, it may be a product that this search has in common with another.
  const bool may_be_product = order_.prepare || file.role == NamedFile::Role::argument;
  if (sizes_.size() > 1 || !may_be_product) refuse_edit(file.path);
  known.nature = Nature::suspect;
}

bool SteadyFiles::judge_written(const NamedFile& file, Probe& probe) {
  Known& known = known_[file.key];
  known.path = file.path;
  known.stamp = stamp_of(file.path);
  if (known.nature > Nature::built) {
    if (known.nature == Nature::suspect && !probe.files.contains(file.key)) {
      known.written_from = probe.n;
    }
    known.nature = Nature::product;
    return true;
  }
  const std::string hash = sha256_of_file(file.path).value_or("");
  if (hash == known.hash) return false;

  const bool prepared = probe.files.contains(file.key);
  if (!prepared && file.role != NamedFile::Role::argument) refuse_edit(file.path);
  const bool first = sizes_.empty() || held_nothing(known.hash);
  if (prepared && first) {
    known.nature = hash == probe.files.at(file.key) ? Nature::built : Nature::product;
  } else if (prepared && sizes_.size() == 1 && !sizes_.contains(probe.n)) {
    // make rebuilds for each new size, but not for the same one again.
    known.nature = known.nature == Nature::built ? Nature::product : Nature::rebuilt;
  } else if (held_nothing(known.hash)) {
    known.nature = Nature::product;
  } else {
    known.nature = Nature::suspect;
    if (probe.outcome == Outcome::interrupted) return false;
    probe.outcome = Outcome::interrupted;
    probe.limited_by.clear();
    probe.rule = "changed";
    probe.line = file.key + " changed; a second run will show whether that is this search's doing";
    return false;
  }
  known.hash = hash;
  return true;
}

void SteadyFiles::check_unwritten(const Known& known, const Probe& probe) const {
  if (probe.outcome == Outcome::interrupted) return;
  const bool was_due =
      known.nature == Nature::suspect ||
      (known.nature == Nature::rebuilt && !sizes_.contains(probe.n)) ||
      (probe.outcome == Outcome::ok && known.written_from && probe.n >= known.written_from);
  const bool is_missed = probe.outcome == Outcome::failed && known.nature == Nature::fixed &&
                         !known.hash.empty() && !is_file(known.path);
  if (was_due || is_missed) refuse_edit(known.path);
}

Probe SteadyFiles::run(const Assignment& assignment, const Listener& listener) {
  const Bindings bindings = first_bindings(order_);
  for (const NamedFile& file : named_files(order_, bindings)) {
    if (!file.varies) check_before(file);
  }
  Probe probe = runner_->run(assignment, listener);
  Strings written;
  if (!probe.changed_files.empty()) {
    for (const NamedFile& file : named_files(order_, bindings)) {
      if (wrote(probe, file.key) && judge_written(file, probe)) written.push_back(file.key);
    }
  }
  for (const auto& [key, known] : known_) {
    if (!wrote(probe, key)) check_unwritten(known, probe);
  }
  probe.changed_files = std::move(written);
  if (probe.outcome != Outcome::interrupted) sizes_.insert(probe.n);
  return probe;
}

}  // namespace howbig
