#include "supervisor/tripwire.hpp"

#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <set>

#include <fmt/format.h>

namespace howbig {
namespace {

constexpr std::uint64_t kMarker = 0x686f'7762'6967'0a7f;

// Through this, a page that is gone gives an error rather than a SIGBUS.
int own_memory() {
  static const Descriptor kMemory = open_file("/proc/self/mem", O_RDWR);
  return kMemory.get();
}

// One for all, as closing one takes milliseconds.
int notifier() {
  static const Descriptor kNotifier(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  return kNotifier.get();
}

std::set<int>& quiet_watches() {
  static std::set<int> watches;
  for (inotify_event event{}; ::read(notifier(), &event, sizeof event) > 0;) {
    watches.erase(event.wd);
  }
  return watches;
}

}  // namespace

Tripwire::Tripwire(const Descriptor& file) {
  const off_t data = ::lseek(file.get(), 0, SEEK_DATA);
  void* page =
      ::mmap(nullptr, sizeof kMarker, PROT_READ | PROT_WRITE, MAP_PRIVATE, file.get(), data);
  if (page == MAP_FAILED) return;
  page_.reset(page, [](void* mapped) { ::munmap(mapped, sizeof kMarker); });
  if (::pwrite(own_memory(), &kMarker, sizeof kMarker, reinterpret_cast<off_t>(page)) < 0) {
    page_.reset();
  }
  std::set<int>& quiet = quiet_watches();
  const std::string path = fmt::format("/proc/self/fd/{}", file.get());
  watch_ = ::inotify_add_watch(notifier(), path.c_str(), IN_MODIFY | IN_ONESHOT);
  if (watch_ >= 0) quiet.insert(watch_);
}

bool Tripwire::was_written() const { return !quiet_watches().contains(watch_); }

bool Tripwire::was_emptied() const {
  std::uint64_t found = 0;
  return ::pread(own_memory(), &found, sizeof found, reinterpret_cast<off_t>(page_.get())) < 0 ||
         found != kMarker;
}

}  // namespace howbig
