#include "base/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include <boost/locale/encoding_utf.hpp>

#include "base/error.hpp"

namespace howbig {

void Descriptor::close() {
  if (fd_ >= 0) ::close(std::exchange(fd_, -1));
}

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) refuse_errno("cannot make a pipe");
  read = Descriptor(ends[0]);
  write = Descriptor(ends[1]);
}

Descriptor open_file(const fs::path& path, int flags, mode_t mode) {
  return Descriptor(::open(path.c_str(), flags | O_CLOEXEC, mode));
}

Descriptor open_regular(const fs::path& path, int flags) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    errno = ELOOP;
    return {};
  }
  return open_file(path, flags | O_NOFOLLOW | O_NONBLOCK);
}

std::optional<std::string> read_all(int fd, std::size_t most) {
  std::string bytes;
  std::array<char, 1 << 16> buffer;
  while (bytes.size() < most) {
    const ssize_t count = ::read(fd, buffer.data(), std::min(buffer.size(), most - bytes.size()));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return {};
    if (count > 0) bytes.append(buffer.data(), static_cast<std::size_t>(count));
  }
  return bytes;
}

std::optional<std::string> read_file(const fs::path& path, std::size_t most) {
  const Descriptor file = open_file(path, O_RDONLY);
  return file ? read_all(file.get(), most) : std::nullopt;
}

std::string read_user_text(const fs::path& path, std::size_t most_mebibytes) {
  const std::size_t most = most_mebibytes << 20;
  auto text = path == "-" ? read_all(STDIN_FILENO, most + 1) : read_file(path, most + 1);
  if (!text) refuse_errno("cannot read {}", path.string());
  if (text->size() > most) {
    refuse("{} is larger than the limit of {} MiB", path.string(), most_mebibytes);
  }
  if (text->starts_with("\xFF\xFE")) {  // What Windows calls "Unicode".
    std::u16string wide((text->size() - 2) / 2, u'\0');
    std::memcpy(wide.data(), text->data() + 2, wide.size() * 2);
    return boost::locale::conv::utf_to_utf<char>(wide);
  }
  if (text->starts_with("\xEF\xBB\xBF")) text->erase(0, 3);
  return std::move(*text);
}

bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(fd, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

void write_file(const fs::path& path, std::string_view bytes, mode_t mode) {
  const Descriptor file = open_file(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
  if (!file || !write_all(file.get(), bytes)) refuse_errno("cannot write {}", path.string());
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) refuse("cannot create the folder {}: {}", path.string(), error.message());
}

Stamp stamp_of(const fs::path& path) {
  struct stat status{};
  ::stat(path.c_str(), &status);
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
          status.st_ctim.tv_nsec};
}

void touch(const fs::path& path) {
  ::utimensat(AT_FDCWD, path.c_str(), nullptr, AT_SYMLINK_NOFOLLOW);
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    paths.push_back(entry->path());
  }
  std::ranges::sort(paths);
  return paths;
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_link(const fs::path& path) {
  std::error_code ignored;
  return fs::is_symlink(path, ignored);
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

fs::path full_path(const fs::path& path) {
  const fs::path normal = fs::absolute(path.empty() ? "." : path).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

}  // namespace howbig
