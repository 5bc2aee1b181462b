#include "environment/steady_files.hpp"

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
  return std::ranges::contains(probe.changed_files, key);
}

// A file that is missing or empty is no program.
bool held_nothing(const std::string& hash) {
  static const std::string kOfNothing = sha256("");
  return hash.empty() || hash == kOfNothing;
}

// No run rewrites its own source, so this needs no experiment.
bool is_program(const NamedFile& file) {
  static const Strings kSources{".sh", ".bash", ".py",  ".pl",  ".rb", ".js",
                                ".jl", ".R",    ".lua", ".tcl", ".jar"};
  return file.role == NamedFile::Role::executable || file.role == NamedFile::Role::input ||
         std::ranges::contains(kSources, file.path.extension().string()) ||
         read_file(file.path, 2) == "#!";
}

}  // namespace

SteadyFiles::SteadyFiles(Order order, const Record& record, const Snapshot& snapshot)
    : order_(std::move(order)) {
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
  if (probe.counts()) sizes_.insert(probe.n);
}

void SteadyFiles::check_before_probe() {
  for (const NamedFile& file : named_files(order_, first_bindings(order_))) {
    if (file.varies) continue;
    Known& known = known_[file.key];
    known.path = file.path;
    if (file.role == NamedFile::Role::redirection) known = {Nature::product};
    const Stamp stamp = stamp_of(file.path);
    if (std::exchange(known.stamp, stamp) == stamp || known.nature > Nature::built) continue;
    const std::string hash = sha256_of_file(file.path).value_or("");
    if (held_nothing(known.hash)) known.hash = hash;
    if (hash == known.hash) continue;
    // Early on, it may be a product that this search has in common with another.
    if (sizes_.size() > 1 || (!order_.prepare && is_program(file))) refuse_edit(file.path);
    known.nature = Nature::suspect;
  }
}

bool SteadyFiles::judge_written(const NamedFile& file, Probe& probe) {
  Known& known = known_[file.key];
  known.path = file.path;
  known.stamp = stamp_of(file.path);
  const bool prepared = probe.files.contains(file.key);
  if (known.nature > Nature::built) {
    if (known.nature == Nature::suspect && !prepared) known.written_from = probe.n;
    known.nature = Nature::product;
    return true;
  }
  const std::string hash = sha256_of_file(file.path).value_or("");
  if (hash == known.hash) return false;
  const bool was_empty = held_nothing(std::exchange(known.hash, hash));
  if (!prepared && !was_empty && is_program(file)) refuse_edit(file.path);

  if (prepared && (sizes_.empty() || was_empty)) {
    known.nature = hash == probe.files.at(file.key) ? Nature::built : Nature::product;
  } else if (was_empty || (prepared && known.nature == Nature::built && sizes_.size() == 1)) {
    known.nature = Nature::product;
  } else {
    known.nature = Nature::suspect;
    if (!probe.counts()) return false;
    probe.interrupt(
        Rule::changed,
        file.key + " changed; the next runs will show whether that is this search's doing");
    return false;
  }
  return true;
}

// make, or a cache, writes nothing for a size that it has seen.
void SteadyFiles::check_unwritten(const Known& known, const Probe& probe) const {
  const bool is_new_pass =
      probe.outcome == Outcome::ok && !sizes_.contains(probe.n) && probe.n != repeated_;
  const bool is_due =
      known.nature == Nature::suspect || (known.written_from && probe.n >= known.written_from);
  const bool is_missed = probe.outcome == Outcome::failed && known.nature == Nature::fixed &&
                         !known.hash.empty() && !is_file(known.path);
  if ((is_new_pass && is_due) || is_missed) refuse_edit(known.path);
}

void SteadyFiles::check_after(Probe& probe) {
  for (const auto& [key, known] : known_) {
    if (!wrote(probe, key)) check_unwritten(known, probe);
  }
  if (!probe.changed_files.empty()) {
    Strings products;
    for (const NamedFile& file : named_files(order_, first_bindings(order_))) {
      if (wrote(probe, file.key) && judge_written(file, probe)) products.push_back(file.key);
    }
    probe.changed_files = std::move(products);
  }
  if (!probe.counts()) {
    repeated_ = probe.n;
  } else {
    sizes_.insert(probe.n);
  }
}

void SteadyFiles::check_before_verdict() const {
  for (const auto& [key, known] : known_) {
    if (known.nature == Nature::suspect) refuse_edit(known.path);
  }
}

}  // namespace howbig
