#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/folders.hpp"

namespace howbig {
namespace {

constexpr std::size_t kNamesForEachFile = 10;

struct FileFinder {
  const fs::path& root;
  const fs::path& pattern;
  std::size_t most;
  const std::function<bool(const fs::path&)>& is_avoided;
  std::set<std::string> found{};
  std::vector<fs::path> above{};  // The real folders that ** has gone into, as links may loop.
  std::size_t names_seen = 0;

  void keep(const fs::path& path) {
    const fs::path whole = (root / path).lexically_normal();
    if (!is_file(whole) && !(is_link(whole) && !is_folder(whole))) return;
    const fs::path inside = whole.lexically_relative(root);
    found.insert(*inside.begin() == ".." ? path.lexically_normal() : inside);
    if (found.size() > most) refuse("it matches more than the limit of {} files", most);
  }

  // As in a shell, wildcards pass over hidden names.
  Strings names_matching(const fs::path& folder, const fs::path& wildcard) {
    Strings names;
    for_each_name(folder, [&](int, const char* name) {
      if (++names_seen > kNamesForEachFile * most) {
        refuse(
            "it looks at more than the limit of {} names; begin it with a folder nearer the files",
            kNamesForEachFile * most);
      }
      if (::fnmatch(wildcard.c_str(), name, FNM_PERIOD) == 0) names.emplace_back(name);
    });
    return names;
  }

  void descend(const fs::path& path, const fs::path::iterator& part) {
    if (part == pattern.end()) return keep(path);
    const auto rest = std::next(part);
    if (part->native().find_first_of("*?[\\") == std::string::npos) {
      return descend(path / *part, rest);
    }
    if (!is_folder(root / path) || is_avoided(root / path)) return;
    const bool is_deep = *part == "**";
    if (is_deep) {
      std::error_code gone;
      const fs::path real = fs::canonical(root / path, gone);
      if (gone || std::ranges::contains(above, real)) return;
      if (real == "/") refuse("it would search the whole machine; begin it with a folder");
      descend(path, rest);
      above.push_back(real);
    }
    for (const std::string& name : names_matching(root / path, *part)) {
      if (is_deep) descend(path / name, part);
      if (!is_deep || rest == pattern.end()) descend(path / name, rest);
    }
    if (is_deep) above.pop_back();
  }
};

}  // namespace

Strings find_files(const fs::path& folder, const fs::path& pattern, std::size_t most,
                   const std::function<bool(const fs::path&)>& is_avoided) {
  FileFinder finder{folder, pattern, most, is_avoided};
  finder.descend({}, pattern.begin());
  return {finder.found.begin(), finder.found.end()};
}

}  // namespace howbig
