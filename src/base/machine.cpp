#include "base/machine.hpp"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/text.hpp"

namespace howbig {
namespace {

constexpr double kMebibyte = 1 << 20;

std::optional<double> number_in(const fs::path& file) {
  return to_number(trim(read_file(file).value_or("")));
}

// What a cgroup holds that the kernel cannot simply drop.
double held_by(const fs::path& group) {
  const std::string stat = read_file(group / "memory.stat").value_or("");
  const auto of = [&](std::string_view key) { return number_field(stat, key).value_or(0); };
  return of("anon") + of("shmem") + of("pagetables") + of("total_rss");
}

// Whether no inode is free, or at most 2% of the space and `most_bytes`.
bool disk_down_to(const fs::path& folder, double most_bytes) {
  struct statvfs disk{};
  if (::statvfs(folder.c_str(), &disk) != 0 || disk.f_blocks == 0) return false;
  const auto block = static_cast<double>(disk.f_frsize);
  const double reserve = std::min(0.02 * block * static_cast<double>(disk.f_blocks), most_bytes);
  return block * static_cast<double>(disk.f_bavail) <= reserve ||
         (disk.f_files > 0 && disk.f_favail == 0);
}

}  // namespace

std::optional<double> meminfo(std::string_view key) {
  const auto kibibytes = number_field(read_file("/proc/meminfo").value_or(""), key);
  return kibibytes ? std::optional(*kibibytes * 1024) : std::nullopt;
}

std::vector<fs::path> cgroup_chain(std::string_view controller, pid_t pid) {
  fs::path root;
  fs::path own;
  const std::string memberships =
      read_file(pid == 0 ? "/proc/self/cgroup" : fmt::format("/proc/{}/cgroup", pid)).value_or("");
  for (const std::string_view line : split(memberships, "\n")) {
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == line.npos) continue;
    const std::string_view names = line.substr(first + 1, second - first - 1);
    const auto controllers = split(names, ",");
    if (std::ranges::contains(controllers, controller) || (names.empty() && root.empty())) {
      root = full_path(fs::path("/sys/fs/cgroup") / names);
      own = line.substr(second + 1);
    }
  }
  if (root.empty()) return {};
  std::vector<fs::path> chain{root};
  for (const fs::path& part : own.relative_path()) {
    chain.insert(chain.begin(), chain.front() / part);
  }
  return chain;
}

bool tell_cgroup(const fs::path& file, std::string_view value) {
  return write_all(open_file(file, O_WRONLY).get(), value);
}

bool is_frozen(pid_t pid) {
  const auto says = [&](std::string_view controller, const char* file, std::string_view word) {
    const std::vector<fs::path> chain = cgroup_chain(controller, pid);
    return !chain.empty() && read_file(chain.front() / file).value_or("").contains(word);
  };
  return says("", "cgroup.events", "frozen 1") || says("freezer", "freezer.state", "FROZEN");
}

MemorySupply::MemorySupply() : ram_(meminfo("MemTotal").value_or(HUGE_VAL)) {
  for (const fs::path& group : cgroup_chain("memory")) {
    for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
      const auto limit = number_in(group / file);
      if (limit && *limit < ram_) groups_.push_back({group, *limit});
    }
  }
}

std::optional<double> MemorySupply::cgroup_limit() const {
  std::optional<double> least;
  for (const LimitedGroup& group : groups_) least = std::min(group.limit, least.value_or(ram_));
  return least;
}

double MemorySupply::available() const {
  double free = meminfo("MemAvailable").value_or(ram_);
  for (const LimitedGroup& group : groups_) {
    free = std::min(free, group.limit - held_by(group.folder));
  }
  // Enough to notice a fast allocation and end it before the kernel has to choose a victim.
  return free - std::clamp(0.02 * total(), 32 * kMebibyte, 1024 * kMebibyte);
}

double page_bytes() {
  static const auto kBytes = static_cast<double>(::sysconf(_SC_PAGESIZE));
  return kBytes;
}

bool disk_nearly_full(const fs::path& folder) { return disk_down_to(folder, 128 * kMebibyte); }

bool disk_full(const fs::path& folder) { return disk_down_to(folder, kMebibyte); }

}  // namespace howbig
