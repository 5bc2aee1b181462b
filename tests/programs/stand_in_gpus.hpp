// What the stand-ins for NVML and CUDA share: two GPUs of 1000 MiB, kept in the current folder.
//
// The file "gpuK" lists what else runs on device K, a "PID MIB" a line. A PID of 0 is memory that
// no process owns up to. Each CUDA process has a file "gpuK.PID" with its MiB, locked while it
// lives.
#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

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

/// Bytes by process.
inline std::map<unsigned, unsigned long long> running(unsigned device) {
  const std::string name = "gpu" + std::to_string(device);
  std::map<unsigned, unsigned long long> all;
  std::ifstream list(name);
  unsigned long long mebibytes = 0;
  for (unsigned pid = 0; list >> pid >> mebibytes;) all[pid] = mebibytes << 20;
  for (const auto& entry : std::filesystem::directory_iterator(".")) {
    if (entry.path().stem() == name && entry.path().has_extension() && is_locked(entry) &&
        std::ifstream(entry.path()) >> mebibytes) {
      all[static_cast<unsigned>(std::stoul(entry.path().extension().native().substr(1)))] =
          mebibytes << 20;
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
