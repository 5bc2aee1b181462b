#include "supervisor/effort.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "base/machine.hpp"
#include "base/text.hpp"

namespace howbig {
namespace {

// With those of the children that it has waited for.
double written_off_disk(pid_t pid) {
  const std::string io = proc_file(pid, "io");
  return number_field(io, "wchar").value_or(0) - number_field(io, "write_bytes").value_or(0);
}

}  // namespace

Effort::Counters Effort::read_counters(const ProcessTree& tree) {
  rusage reaped{};
  ::getrusage(RUSAGE_CHILDREN, &reaped);
  Counters sum{written_off_disk(::getpid()), static_cast<double>(reaped.ru_minflt) * page_bytes()};
  for (const ProcessUsage& process : tree) {
    sum.written += written_off_disk(process.thread);
    sum.faulted += (process.page_faults + process.waited_page_faults) * page_bytes();
  }
  return sum;
}

void Effort::update(const ProcessTree& tree) {
  const Counters sum = read_counters(tree);
  // A sum dips while a process that has ended waits to be collected.
  const auto gain = [](double value, double& most) {
    const double before = std::exchange(most, std::max(most, value));
    return most - before;
  };
  double resident = 0;
  for (const ProcessUsage& process : tree) resident += process.resident_bytes - process.shmem_bytes;
  const double kept = std::max(0.0, resident - std::exchange(resident_, resident));
  const double left = std::clamp(unexplained_, 0.0, latest_);
  latest_ =
      gain(sum.written, most_.written) + std::max(0.0, gain(sum.faulted, most_.faulted) - kept);
  unexplained_ = left + latest_;
}

}  // namespace howbig
