#include "supervisor/memory_meter.hpp"

#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "base/clock.hpp"
#include "base/machine.hpp"
#include "supervisor/mappings.hpp"

namespace howbig {
namespace {

// A dear reading is followed by a pause of so many times its cost: a short one if the limit may
// have been passed, a longer one if only the peak may have been.
constexpr double kPauseNearLimit = 4;
constexpr double kPauseNearPeak = 30;
constexpr double kPauseOtherwise = 600;
constexpr double kNewPeak = 1.02;
// A file is best found while it is open, so growth by this share of the limit is looked into soon.
constexpr double kLargeShare = 0.1;

// A shell beside the program adds too little to be worth an exact reading: this share of its own,
// and libraries that the program mostly has as well.
constexpr double kNegligibleShare = 0.005;
constexpr double kShellLibraries = 4 << 20;

// A process is taken to hold what it was seen to hold for this long, and afterwards only what an
// interpreter needs to start.
constexpr double kReadingLasts = 0.03;
constexpr double kStartUpBytes = 16 << 20;
// Fresh memory takes a fault for each page, and so for at least this share of a rise.
constexpr double kMostlyFaulted = 0.5;

}  // namespace

MemoryMeter::MemoryMeter(double limit, ShmemMeter files, std::function<bool()> go_on)
    : limit_(limit), files_(std::move(files)), go_on_(std::move(go_on)) {
  scans_.spend([&] { files_.note_what_exists(); });
}

MemoryMeter::Totals MemoryMeter::totals_of(const ProcessTree& tree) {
  struct sysinfo machine{};
  ::sysinfo(&machine);
  Totals totals{.at = now(),
                .machine_shmem = static_cast<double>(machine.sharedram) * machine.mem_unit};
  double mapped_by_largest = 0;
  for (const ProcessUsage& process : tree) {
    if (process.resident_bytes > totals.largest) mapped_by_largest = process.file_bytes;
    totals.resident += process.resident_bytes;
    totals.faults += process.page_faults;
    totals.largest = std::max(totals.largest, process.resident_bytes);
    totals.beside_files =
        std::max(totals.beside_files, process.resident_bytes - process.shmem_bytes);
    totals.others_mapped += process.file_bytes;
  }
  totals.others_mapped -= mapped_by_largest;
  return totals;
}

double MemoryMeter::still_held(const Totals& then) {
  return std::min(then.beside_files, now() < then.at + kReadingLasts ? HUGE_VAL : kStartUpBytes);
}

double MemoryMeter::pause_for(double suspected) const {
  if (suspected > limit_) return kPauseNearLimit;
  return suspected > kNewPeak * peak_ ? kPauseNearPeak : kPauseOtherwise;
}

void MemoryMeter::raise_peak(double bytes, double inferred) {
  peak_ = std::max(peak_, bytes);
  certain_peak_ = std::max(certain_peak_, bytes - inferred);
}

// A high-water mark also rises when a file is mapped. But reading one takes a fault for many pages
// at once, and writing to it keeps it from being steady.
void MemoryMeter::note_spikes(const ProcessTree& tree) {
  const auto last_seen = std::exchange(last_seen_, {});
  for (const ProcessUsage& process : tree) {
    last_seen_[process.pid] = process;
    spike_ = std::max(spike_, process.resident_bytes - process.shmem_bytes);
    if (process.shmem_bytes > 0 && process.resident_bytes > peak_) {
      counts_twice_ = counts_twice_ || maps_pages_twice(process.thread);
    }
    if (!last_seen.contains(process.pid)) continue;
    const ProcessUsage& then = last_seen.at(process.pid);
    const double rise = process.high_water_bytes - then.resident_bytes;
    const double faulted = (process.page_faults - then.page_faults) * page_bytes();
    if (process.high_water_bytes > then.high_water_bytes &&
        process.shmem_bytes <= then.shmem_bytes && faulted >= kMostlyFaulted * rise) {
      spike_ = std::max(spike_, then.resident_bytes - then.shmem_bytes + std::min(rise, faulted));
    }
  }
}

void MemoryMeter::read_files(const ProcessTree& tree) {
  const double beside_dropped = still_held(at_scan_);
  files_.scan(tree);
  raise_peak(std::max(beside_dropped + files_.bytes_before_drops(),
                      std::exchange(spike_, 0) + files_.steady_bytes()),
             files_.inferred_bytes());
}

// The machine's total costs nothing to read, and says when a scan may find something new.
bool MemoryMeter::scan_files(const ProcessTree& tree, const Totals& totals) {
  const double machine_growth = totals.machine_shmem - at_scan_.machine_shmem;
  double pause = machine_growth != 0 ? kPauseNearPeak : kPauseOtherwise;
  if (machine_growth != 0 || (files_.bytes() > 0 && totals.faults != at_scan_.faults)) {
    pause = std::min(pause, pause_for(current_ + std::max(0.0, machine_growth) +
                                      std::max(0.0, totals.resident - at_scan_.resident)));
  }
  if (machine_growth > kLargeShare * limit_ || spike_ + files_.bytes() > limit_) {
    pause = kPauseNearLimit;
  }
  if (!scans_.allows(pause)) return false;
  scans_.spend([&] { read_files(tree); });
  at_scan_ = totals.resident > 0 ? totals : last_alive_;
  return true;
}

void MemoryMeter::read_exactly(const ProcessTree& tree, const Totals& totals) {
  const auto read = [&](const ProcessTree& processes) {
    std::optional<double> bytes;
    exact_readings_.spend([&] { bytes = bytes_counted_once(processes, files_.held(), go_on_); });
    return bytes;
  };
  auto bytes = read(tree);
  // If one sharer ends between two reads its pages count twice, so a new peak is read again.
  if (bytes > std::min(kNewPeak * peak_, limit_)) bytes = std::min(bytes, read(descendants()));
  if (!bytes) return;
  exact_bytes_ = current_ = std::max(current_, *bytes);
  at_exact_ = totals;
  files_at_exact_ = files_.bytes();
  raise_peak(current_, files_.inferred_bytes());
}

void MemoryMeter::sample(const ProcessTree& tree) {
  const Totals totals = totals_of(tree);
  if (totals.resident > 0) last_alive_ = totals;
  note_spikes(tree);
  // Files that were not looked at just now may be gone, so they prove nothing.
  const bool files_known = scan_files(tree, totals) || files_.bytes() == 0;
  const double largest = counts_twice_ ? totals.beside_files : totals.largest;
  const double at_least = std::max(largest, totals.beside_files + files_.bytes());
  const double at_most = totals.resident + files_.bytes();
  current_ = files_known ? at_least : std::min(at_least, limit_);
  raise_peak(largest, 0);
  if (files_known) raise_peak(at_least, files_.inferred_bytes());
  const double gap = at_most - at_least - std::min(totals.others_mapped, kShellLibraries);
  if (gap <= kNegligibleShare * at_least) return;

  // Each page fault may have unshared a page, which changes no process's resident size.
  const double growth = std::max({0.0, totals.resident - at_exact_.resident,
                                  (totals.faults - at_exact_.faults) * page_bytes()}) +
                        std::max(0.0, files_.bytes() - files_at_exact_);
  const double suspected = std::min(at_most, std::max(exact_bytes_ + growth, at_least));
  if (files_known && exact_readings_.allows(pause_for(suspected))) {
    read_exactly(tree, totals);
  } else {
    current_ = std::max(current_, std::min(suspected, limit_));
  }
}

void MemoryMeter::note_high_water(double bytes) {
  if (!counts_twice_) raise_peak(bytes, 0);
}

void MemoryMeter::finish() {
  const double beside_kept = still_held(last_alive_);
  read_files({});
  raise_peak(beside_kept + files_.bytes(), files_.inferred_bytes());
}

}  // namespace howbig
