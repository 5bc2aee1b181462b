#include "environment/whereabouts.hpp"

#include <algorithm>

namespace howbig {
namespace {

// From the root.
std::vector<fs::path> files_in_tree(const Record& record) {
  const Header& header = record.header;
  std::vector<fs::path> files;
  if (record.baseline() == nullptr) return files;
  for (const auto& [key, fact] : record.baseline()->facts) {
    if ((key != fact::kPath && !key.starts_with(fact::kFile)) || record.wrote_to(key)) continue;
    const fs::path name = key == fact::kPath ? to_text(fact.value) : key.substr(fact::kFile.size());
    const fs::path relative =
        (header.request.directory / name).lexically_normal().lexically_relative(header.root);
    if (!relative.empty() && *relative.begin() != "..") files.push_back(relative);
  }
  return files;
}

bool is_same_place(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored);
}

}  // namespace

std::optional<fs::path> present_root(const Record& record) {
  const Header& header = record.header;
  const std::vector<fs::path> files = files_in_tree(record);
  const auto find_above = [&](fs::path folder) -> std::optional<fs::path> {
    for (;; folder = folder.parent_path()) {
      if (is_same_place(folder, header.root)) return header.root;
      const auto is_there = [&](const fs::path& file) { return is_file(folder / file); };
      if (std::ranges::any_of(files, is_there)) return folder;
      if (!folder.has_relative_path()) return {};
    }
  };
  const bool unmoved = is_same_place(record.folder, header.folder);
  auto root = unmoved ? std::nullopt : find_above(full_path(record.folder).parent_path());
  if (!root) root = find_above(full_path("."));
  if (!root && unmoved) root = header.root;
  return root;
}

}  // namespace howbig
