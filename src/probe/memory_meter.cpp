#include "probe/memory_meter.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/clock.hpp"

namespace howbig {
namespace {

// Mapped files count as the program's own code up to this much, as they do for time(1). Beyond it
// they are data that the kernel may drop at will: page cache.
constexpr double kCodeAllowance = 48 << 20;

// An exact reading is dear, so it is followed by a pause of so many times its cost: a short one
// if the limit may have been passed, a longer one if only the peak may have been.
constexpr double kPauseNearLimit = 4;
constexpr double kPauseNearPeak = 30;
constexpr double kPauseOtherwise = 400;

}  // namespace

MemoryMeter::MemoryMeter(double limit) : limit_(limit) {}

double MemoryMeter::counted_file_bytes(double file_bytes) const {
  return std::min({file_bytes, kCodeAllowance, limit_ / 4});
}

double MemoryMeter::measure_shared(const std::vector<ProcessUsage>& tree) {
  const double start = now();
  double bytes = 0;
  double file_bytes = 0;
  for (const ProcessUsage& process : tree) {
    bytes += proportional_bytes(process);
    file_bytes = std::max(file_bytes, process.file_bytes);
  }
  exact_.at = now();
  exact_.took = exact_.at - start;
  return bytes + counted_file_bytes(file_bytes);
}

void MemoryMeter::sample(const std::vector<ProcessUsage>& tree) {
  double resident = 0;
  double largest = 0;
  double file_bytes = 0;
  double faults = 0;
  for (const ProcessUsage& process : tree) {
    resident += process.resident_bytes - process.file_bytes;
    largest = std::max(largest, process.resident_bytes - process.file_bytes);
    file_bytes = std::max(file_bytes, process.file_bytes);
    faults += process.page_faults;
  }
  files_growing_ = file_bytes > most_file_bytes_;
  most_file_bytes_ = std::max(most_file_bytes_, file_bytes);

  // The largest process is a lower bound and the sum an upper one. Beside a shell they agree.
  const double at_least = largest + counted_file_bytes(file_bytes);
  const double at_most = resident + counted_file_bytes(file_bytes);
  current_ = at_least;
  peak_ = std::max(peak_, at_least);
  if (at_most - at_least < 0.005 * at_least) return;

  // Each page fault may have unshared a page, which changes no process's resident size.
  static const auto kPageBytes = static_cast<double>(::sysconf(_SC_PAGESIZE));
  const double growth =
      std::max({0.0, resident - exact_.resident, (faults - exact_.faults) * kPageBytes});
  const double suspected = std::min(at_most, std::max(exact_.bytes + growth, at_least));
  double pause = suspected > 1.02 * peak_ ? kPauseNearPeak : kPauseOtherwise;
  if (suspected > limit_) pause = kPauseNearLimit;
  if (now() < exact_.at + pause * exact_.took) {
    current_ = std::min(suspected, std::max(limit_, at_least));
    return;
  }
  double bytes = measure_shared(tree);
  // If one sharer ends between two reads its pages count twice, so a new peak is read again.
  if (bytes > std::min(1.02 * peak_, limit_)) {
    bytes = std::min(bytes, measure_shared(descendants()));
  }
  exact_.bytes = current_ = std::max(bytes, at_least);
  exact_.resident = resident;
  exact_.faults = faults;
  peak_ = std::max(peak_, current_);
}

void MemoryMeter::note_high_water(double bytes) {
  // The mark includes mapped files. If those were still growing, their share of it is unknown.
  const double uncounted = most_file_bytes_ - counted_file_bytes(most_file_bytes_);
  if (uncounted == 0 || !files_growing_) peak_ = std::max(peak_, bytes - uncounted);
}

}  // namespace howbig
