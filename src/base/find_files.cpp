#include <fnmatch.h>

#include <set>

#include "base/error.hpp"
#include "base/folders.hpp"

namespace howbig {
namespace {

struct FileFinder {
  const fs::path& root;
  const fs::path& pattern;
  std::size_t most;
  std::set<std::string> found{};

  // As in a shell, wildcards pass over hidden names, and ** follows no link.
  void descend(const fs::path& path, fs::path::iterator part) {
    if (part == pattern.end()) {
      if (is_file(root / path)) found.insert(path.lexically_normal());
      if (found.size() > most) refuse("it matches more than the limit of {} files", most);
      return;
    }
    const auto rest = std::next(part);
    if (part->native().find_first_of("*?[\\") == std::string::npos)
      return descend(path / *part, rest);
    const bool is_deep = *part == "**";
    if (is_deep) descend(path, rest);
    for (const fs::path& entry : list_folder(root / path)) {
      const fs::path name = entry.filename();
      if (::fnmatch(part->c_str(), name.c_str(), FNM_PERIOD) != 0) continue;
      if (is_deep && is_folder(entry) && !is_link(entry)) descend(path / name, part);
      if (!is_deep || rest == pattern.end()) descend(path / name, rest);
    }
  }
};

}  // namespace

Strings find_files(const fs::path& folder, const fs::path& pattern, std::size_t most) {
  FileFinder finder{folder, pattern, most};
  finder.descend({}, pattern.begin());
  return {finder.found.begin(), finder.found.end()};
}

}  // namespace howbig
