// What the stand-ins for NVML and CUDA share: two GPUs of 1000 MiB, kept in the current folder.
//
// The file "gpuK" lists what else runs on device K, a "PID MIB" a line. A PID of 0 is memory that
// no process owns up to. Each CUDA process has a file "gpuK.PID" with its MiB, locked while it
// lives. STAND_IN may be "container", "exclusive", "integrated" or "lagging".
#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>

namespace stand_in {

inline constexpr unsigned long long kTotal = 1000ULL << 20;
inline constexpr unsigned long long kContext = 50ULL << 20;

inline bool is_locked(const std::filesystem::path& path) {
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool locked = file >= 0 && ::flock(file, LOCK_SH | LOCK_NB) != 0;
  ::close(file);
  return locked;
}

inline bool is(const std::string& kind) {
  const char* chosen = std::getenv("STAND_IN");
  return chosen != nullptr && chosen == kind;
}

/// A lagging driver frees a process's memory 200 ms after it is first found gone.
inline bool lingers(const std::filesystem::path& account) {
  if (!is("lagging")) return false;
  const std::string mark = "gone" + account.extension().string();
  ::close(::open(mark.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  return std::chrono::file_clock::now() - std::filesystem::last_write_time(mark) <
         std::chrono::milliseconds(200);
}

/// Bytes by process.
inline std::map<unsigned, unsigned long long> running(unsigned device) {
  const std::string name = "gpu" + std::to_string(device);
  std::map<unsigned, unsigned long long> all;
  std::ifstream list(name);
  unsigned long long mebibytes = 0;
  for (unsigned pid = 0; list >> pid >> mebibytes;) all[pid] = mebibytes << 20;
  for (const auto& entry : std::filesystem::directory_iterator(".")) {
    const std::filesystem::path& path = entry.path();
    if (path.stem() != name || !path.has_extension() || !(std::ifstream(path) >> mebibytes)) {
      continue;
    }
    if (is_locked(path)) {
      all[static_cast<unsigned>(std::stoul(path.extension().native().substr(1)))] = mebibytes << 20;
    } else if (lingers(path)) {
      all[0] += mebibytes << 20;
    }
  }
  return all;
}

inline unsigned long long used(unsigned device) {
  unsigned long long bytes = 0;
  for (const auto& [pid, held] : running(device)) bytes += held;
  return bytes;
}

}  // namespace stand_in
