// Descriptors and whole files.
#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace howbig {

namespace fs = std::filesystem;

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() { close(); }

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  void close();

 private:
  int fd_ = -1;
};

struct Pipe {
  Pipe();
  Descriptor read;
  Descriptor write;
};

/// Always close-on-exec. Empty on failure, with errno set.
Descriptor open_file(const fs::path& path, int flags, mode_t mode = 0666);

/// Up to `most` bytes, until the end of the file. Nothing on failure, with errno set.
std::optional<std::string> read_all(int fd, std::size_t most = std::string::npos);
std::optional<std::string> read_file(const fs::path& path, std::size_t most = std::string::npos);

/// For files that a stranger may have made: a regular file itself, never a link, a pipe or a
/// device. Empty on failure, with errno set; to ELOOP if it is something else.
Descriptor open_regular(const fs::path& path, int flags);

/// A file that a person wrote ("-" is standard input), as UTF-8 without a byte-order mark.
std::string read_user_text(const fs::path& path, std::size_t most_mebibytes);

/// False on failure, with errno set.
bool write_all(int fd, std::string_view bytes);
void write_file(const fs::path& path, std::string_view bytes, mode_t mode = 0666);
void make_folder(const fs::path& path);

/// Differs once a file has been written, replaced or removed.
using Stamp = std::array<std::int64_t, 4>;
Stamp stamp_of(const fs::path& path);
/// Changes its stamp, if it can, for whoever watches it.
void touch(const fs::path& path);

/// Sorted; empty if the folder cannot be read.
std::vector<fs::path> list_folder(const fs::path& folder);
bool is_file(const fs::path& path);
bool is_link(const fs::path& path);
bool is_folder(const fs::path& path);
/// Absolute, without "." or ".." or a final slash.
fs::path full_path(const fs::path& path);

}  // namespace howbig
