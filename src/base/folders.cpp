#include "base/folders.hpp"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include <memory>

#include "base/error.hpp"

namespace howbig {
namespace {

void make_removable(const fs::path& path) {
  if (is_link(path) || !is_folder(path)) return;
  ::chmod(path.c_str(), S_IRWXU);
  for (const fs::path& entry : list_folder(path)) make_removable(entry);
}

}  // namespace

void for_each_name(const fs::path& folder,
                   const std::function<void(int folder, const char* name)>& visit) {
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(::opendir(folder.c_str()), ::closedir);
  if (!stream) return;
  while (const dirent* entry = ::readdir(stream.get())) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") visit(::dirfd(stream.get()), entry->d_name);
  }
}

void remove_tree(const fs::path& path) {
  if (::rmdir(path.c_str()) == 0 || errno == ENOENT) return;
  std::error_code error;
  fs::remove_all(path, error);
  if (!error) return;
  make_removable(path);
  fs::remove_all(path, error);
}

fs::path make_temporary_folder() {
  std::string name = fs::temp_directory_path() / "howbig-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) refuse_errno("cannot create {} (set TMPDIR)", name);
  return name;
}

void make_private_folder(const fs::path& path) {
  if (::mkdir(path.c_str(), S_IRWXU) != 0) refuse_errno("cannot create {}", path.string());
}

}  // namespace howbig
