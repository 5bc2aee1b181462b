#include "supervisor/shmem_meter.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

namespace howbig {
namespace {

constexpr int kMostPins = 16;
// A pin delays the freeing of a file, which must not make the target run out of room.
constexpr double kRoomForPins = 1 << 30;
// Counters lag behind files, and a file that is being renamed can be missed by a search.
constexpr int kScansOfPatience = 2;
// Asking every process on the machine is dear, so it is done for large changes, and not often.
constexpr double kLargeChange = 1 << 20;
constexpr double kPauseAfterStrangers = 10;
// A file takes whole pages, and so a little more than was written to it.
constexpr double kNearlyAll = 0.98;
constexpr double kFewLines = 64 << 10;
constexpr double kLargestPage = 2 << 20;

bool has_room_for_pins(const Descriptor& file) {
  struct statvfs system{};
  if (::fstatvfs(file.get(), &system) != 0) return false;
  const double room = static_cast<double>(system.f_bavail) * static_cast<double>(system.f_frsize);
  return system.f_blocks == 0 || room > kRoomForPins;
}

std::optional<Sighting> sight_pinned(const Descriptor& pin) {
  struct stat status{};
  if (!pin || ::fstat(pin.get(), &status) != 0) return {};
  return sighting_of(status, "");
}

// fallocate neither writes nor faults, so nothing tells who called it.
bool is_only_allocated(const std::string& path) {
  const Descriptor file = open_regular(path, O_RDONLY);
  return file && ::lseek(file.get(), 0, SEEK_DATA) < 0 && errno == ENXIO;
}

// `link` is a descriptor's, in /proc. One that is closed by now was not held for long.
bool only_appends(const std::string& link) {
  const std::string info = read_file(replace_all(link, "/fd/", "/fdinfo/")).value_or("");
  const std::size_t flags = info.find("flags:");
  return flags == info.npos || (std::strtol(&info[flags + 6], nullptr, 8) & O_APPEND) != 0;
}

}  // namespace

bool ShmemMeter::File::changed() const {
  return now.bytes != judged_bytes || now.modified_at != judged_modified_at;
}

// The least that was written to change it so.
double ShmemMeter::File::effort() const {
  // While a file is being allocated or cut, its length says nothing about its pages.
  const double content = now.bytes > now.length + kLargestPage ? now.bytes : now.length;
  if (now.bytes == judged_bytes) return std::min(content, kLargeChange);
  return std::min(content, now.bytes > judged_bytes ? now.bytes - judged_bytes : now.bytes);
}

void ShmemMeter::File::decide(bool by_tree) {
  if (by_tree) {
    const bool begun_anew = now.bytes < judged_bytes / 2;
    added = begun_anew ? now.bytes : added + now.bytes - judged_bytes;
    if (prepared) added = now.bytes - at_launch;
    written = true;
    overwritten = overwritten || now.bytes <= at_launch;
  }
  added = std::clamp(added, 0.0, now.bytes);
  judged_bytes = now.bytes;
  judged_modified_at = now.modified_at;
  doubts = 0;
}

// Writes to a pipe count as effort too, and must not be put down to an input that was only touched,
// or to a log that gained a line.
bool ShmemMeter::File::keeps_the_old() const {
  if (prepared) return true;
  if (!tripwire || rewritable) return false;
  const double gained = now.length - length_at_launch;
  return !tripwire->was_written() || (gained > 0 && gained < kFewLines);
}

void ShmemMeter::File::take_as_new() {
  if (written) added = judged_bytes;
  if (!written) judged_bytes = 0;
  at_launch = 0;
}

ShmemMeter::ShmemMeter(ShmemScope scope, bool may_pin)
    : scope_(std::move(scope)), may_pin_(may_pin) {}

void ShmemMeter::note_what_exists() {
  search_folders();
  search_segments();
  if (may_pin_) set_tripwires();
}

// A probe may empty the last one's file and fill it again between two scans.
void ShmemMeter::set_tripwires() {
  int count = 0;
  for (auto& [id, file] : files_) {
    if (!file.listed || file.prepared || file.at_launch < kLargeChange) continue;
    const Descriptor old = open_regular(file.now.path, O_RDONLY | O_NOATIME);
    if (!old || !has_room_for_pins(old)) continue;
    if (!file.tripwire.emplace(old).is_set()) file.tripwire.reset();
    if (++count == kMostPins) return;
  }
}

ShmemMeter::File& ShmemMeter::see(const Sighting& sighting, bool is_new) {
  const auto [entry, first] = files_.try_emplace(sighting.id);
  File& file = entry->second;
  if (sighting.bytes != file.now.bytes || sighting.modified_at != file.now.modified_at) {
    file.changed_in = scan_;
  }
  file.now = sighting;
  file.seen_in = scan_;
  if (file.emptied && sighting.bytes <= sighting.length + kLargestPage) {
    file.emptied = false;
    file.take_as_new();
  }
  if (first && (scan_ == 0 || !is_new)) {
    file.at_launch = sighting.bytes;
    file.length_at_launch = sighting.length;
    file.prepared =
        scan_ == 0 && scope_.prepared_since && sighting.modified_at >= *scope_.prepared_since;
    file.decide(false);
  }
  return file;
}

// It may be changed once more between this scan and the next, before the tree lets go of it.
void ShmemMeter::claim(File& file) const { file.trees_until = scan_ + 1; }

void ShmemMeter::search_folders() {
  for (const Strings* folders : {&scope_.own_folders, &scope_.shared_folders}) {
    for (const std::string& folder : *folders) {
      census_.in_folder(folder, [&](const Sighting& sighting) {
        File& file = see(sighting, true);
        // If it was first found open, what it held by then was taken to be old.
        if (!std::exchange(file.listed, true) && scan_ > 0) file.take_as_new();
        if (folders == &scope_.own_folders) claim(file);
      });
    }
  }
}

void ShmemMeter::search_segments() {
  ShmemCensus::segments([&](const Sighting& sighting) {
    File& file = see(sighting, true);
    if (members_.contains(sighting.creator)) {
      claim(file);
    } else if (file.changed() && !file.foreign) {
      file.foreign = is_stranger(sighting.creator);
    }
  });
}

void ShmemMeter::pin(File& file) {
  if (!may_pin_ || file.pin || pins_ >= kMostPins) return;
  Descriptor pin = open_file(file.now.path, O_PATH);
  const auto pinned = sight_pinned(pin);
  if (!pinned || pinned->id != file.now.id || !has_room_for_pins(pin)) return;
  file.pin = std::move(pin);
  ++pins_;
}

void ShmemMeter::search_descriptors(const ProcessTree& tree) {
  for (const ProcessUsage& process : tree) {
    census_.open_in(process.thread, [&](const Sighting& sighting) {
      const bool is_new = !sighting.named && sighting.modified_at >= launched_at_;
      File& file = see(sighting, is_new);
      if (!sighting.writable && !is_new) return;
      claim(file);
      pin(file);
      file.rewritable = file.rewritable || (file.tripwire && !only_appends(sighting.path));
      std::error_code gone;
      if (sighting.named && !file.listed) file.name = fs::read_symlink(sighting.path, gone);
    });
  }
}

void ShmemMeter::search_mappings(const ProcessTree& tree) {
  const bool some_missing = std::ranges::any_of(files_, [&](const auto& entry) {
    return entry.second.seen_in == scan_ - 1 && entry.second.trees_until > 0;
  });
  for (const ProcessUsage& process : tree) {
    if (process.shmem_bytes == 0 && !some_missing) continue;
    const std::string maps = proc_file(process.thread, "maps");
    for (const std::string_view line : split(maps, "\n")) {
      const Mapping mapping = parse_mapping(line);
      const auto known = mapping.file ? files_.find(*mapping.file) : files_.end();
      if (known == files_.end()) continue;
      File& file = known->second;
      if (file.seen_in != scan_) see(sight_pinned(file.pin).value_or(file.now), false);
      if (!mapping.shared || !mapping.writable) continue;
      claim(file);
      file.rewritable = true;
    }
  }
}

// A file that no search found is either closed, in a folder that is not searched, or gone.
void ShmemMeter::follow_the_missing() {
  bytes_before_drops_ = bytes_;
  pins_ = 0;
  for (auto& [id, file] : files_) {
    if (file.seen_in != scan_ && !file.name.empty()) {
      if (const auto found = sight(file.name); found && found->id == id) see(*found, false);
    }
    if (file.seen_in == scan_ - 1) {
      const double gained = sight_pinned(file.pin).value_or(file.now).bytes - file.now.bytes;
      bytes_before_drops_ += std::max(0.0, gained);
      dropped_bytes_ += file.added + gained;
    }
    const bool in_use = file.seen_in == scan_ && (!file.now.named || file.trees_until >= scan_);
    if (file.pin && !(in_use && has_room_for_pins(file.pin))) file.pin.close();
    if (file.pin) ++pins_;
    if (file.seen_in != scan_) file.tripwire.reset();
  }
  std::erase_if(files_,
                [&](const auto& entry) { return scan_ - entry.second.seen_in > kScansOfPatience; });
}

bool ShmemMeter::within_effort(const File& file) const {
  if (file.foreign || file.now.owner != ::geteuid()) return false;
  return effort_.could_have_filled(kNearlyAll * file.effort());
}

void ShmemMeter::find_strangers() {
  for (const pid_t pid : all_processes()) {
    if (members_.contains(pid)) continue;
    census_.open_in(pid, [&](const Sighting& sighting) {
      const auto known = files_.find(sighting.id);
      if (sighting.writable && known != files_.end() && is_stranger(pid)) {
        known->second.foreign = true;
      }
    });
  }
}

void ShmemMeter::find_authors() {
  std::vector<File*> in_doubt;
  for (auto& [id, file] : files_) {
    if (file.seen_in != scan_ || !file.changed()) continue;
    if (file.trees_until >= scan_) {
      effort_.explain(std::clamp(file.now.bytes - file.judged_bytes, 0.0, file.now.length));
      file.decide(true);
    } else if (file.foreign || !is_only_allocated(file.now.path)) {
      in_doubt.push_back(&file);
    }
  }
  const bool worth_asking = std::ranges::any_of(in_doubt, [&](const File* file) {
    return file->effort() >= kLargeChange && within_effort(*file);
  });
  if (worth_asking && strangers_.allows(kPauseAfterStrangers)) {
    strangers_.spend([&] { find_strangers(); });
  }
  for (File* file : in_doubt) {
    if (within_effort(*file)) {
      effort_.explain(kNearlyAll * file->effort());
      file->decide(true);
    } else if (++file->doubts >= kScansOfPatience) {
      file->decide(false);
    }
  }
}

// An old file that the tree writes over, as each probe may do to the last one's, need not grow. The
// writing that growth does not explain is put down to it. If it was only seen to grow, it may have
// been appended to, so that writing must be enough for all of it.
void ShmemMeter::add_up() {
  double unexplained = effort_.written() - dropped_bytes_;
  for (const auto& [id, file] : files_) {
    if (file.seen_in == scan_) unexplained -= std::min(file.added, file.now.length);
  }
  const BytesByFile before = std::exchange(held_, {});
  inferred_before_ = std::exchange(inferred_bytes_, 0);
  bytes_ = steady_bytes_ = 0;
  for (const auto& [id, file] : files_) {
    if (file.seen_in != scan_ || !file.written) continue;
    const double old =
        file.keeps_the_old() ? 0 : std::min(file.judged_bytes - file.added, file.at_launch);
    double rewritten = file.overwritten ? std::clamp(unexplained, 0.0, old) : 0;
    if (unexplained >= kNearlyAll * old) rewritten = old;
    unexplained -= rewritten;
    bytes_ += held_[id] = std::min(file.added + rewritten, file.now.bytes);
    if (file.trees_until == 0) inferred_bytes_ += held_[id];
    // A segment has no time of modification.
    if (file.changed_in < scan_ && before.contains(id) && id.device != kSegmentDevice) {
      steady_bytes_ += std::min(before.at(id), held_[id]);
    }
  }
}

void ShmemMeter::scan(const ProcessTree& tree) {
  ++scan_;
  for (const ProcessUsage& process : tree) members_.insert(process.pid);
  for (auto& [id, file] : files_) {
    if (!file.tripwire || !file.tripwire->was_emptied()) continue;
    file.emptied = true;
    file.tripwire.reset();
  }
  search_folders();
  search_segments();
  search_descriptors(tree);
  search_mappings(tree);
  follow_the_missing();
  effort_.update(tree);
  find_authors();
  add_up();
}

}  // namespace howbig
