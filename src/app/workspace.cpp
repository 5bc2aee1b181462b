#include "app/workspace.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <deque>

#include "base/folders.hpp"
#include "base/sha256.hpp"
#include "order/pattern.hpp"
#include "record/journal.hpp"
#include "study/study_file.hpp"

namespace howbig {
namespace {

// A pyproject.toml has tools too, and a broken study should still be listed.
bool looks_like_a_study(const fs::path& file) try {
  static const Pattern kTool(R"(^\s*\[?\s*tool\s*[.=\]])");
  return file.stem() != "pyproject" && kTool.first_line(read_user_text(file, kMostStudyMebibytes));
} catch (const UserError&) {
  return false;
}

std::string text_on_disk(const fs::path& file) {
  if (!is_file(file)) refuse("{} is not a plain file", file.string());
  return read_user_text(file, kMostStudyMebibytes);
}

}  // namespace

Workspace::Workspace(const fs::path& folder) {
  if (!is_folder(folder)) refuse("{} is not a folder", folder.string());
  root_ = fs::canonical(folder);
}

fs::path Workspace::inside(const std::string& name) const {
  if (name.empty() || name.contains('\0')) refuse("give a name");
  const fs::path relative = fs::path(name).lexically_normal();
  if (relative.is_absolute() || *relative.begin() == "..") {
    refuse("{} is outside {}; give a name within it", name, root_.string());
  }
  fs::path path = root_;
  for (const fs::path& part : relative) {
    path /= part;
    if (is_link(path)) refuse("{} is a link, and links are not followed", path.string());
  }
  return full_path(path);
}

fs::path Workspace::study_file(const std::string& name) const {
  fs::path file = inside(name);
  if (file.extension() != ".toml") refuse("a study file's name ends in .toml");
  return file;
}

// Level by level, so that what is cut off is what lies deepest.
Workspace::Contents Workspace::contents() const {
  constexpr std::size_t kMostEntries = 200'000;
  Contents found;
  std::size_t entries = 0;
  std::deque<fs::path> folders{root_};
  for (; !folders.empty() && entries < kMostEntries; folders.pop_front()) {
    const fs::path& folder = folders.front();
    const bool is_record = is_file(journal_path(folder));
    if (is_record) found.records.push_back(folder.lexically_relative(root_));
    if (is_record && folder != root_) continue;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error), ++entries) {
      const fs::path& path = entry->path();
      if (path.filename().native().starts_with('.') || entry->is_symlink(error)) continue;
      if (entry->is_directory(error)) {
        if (!is_record) folders.push_back(path);
      } else if (path.extension() == ".toml" && is_file(path) && looks_like_a_study(path)) {
        found.studies.push_back(path.lexically_relative(root_));
      }
    }
  }
  found.is_cut_short = !folders.empty();
  std::ranges::sort(found.studies);
  return found;
}

StudyText Workspace::open(const std::string& name) const {
  const fs::path file = study_file(name);
  if (!fs::exists(file)) return {};
  const std::string text = text_on_disk(file);
  // A page would show other letters, and saving would keep those.
  if (Json::parse(dump(text)) != text) {
    refuse("{} is not UTF-8; save it as that", name);
  }
  return {replace_all(text, "\r\n", "\n"), sha256(text)};
}

std::optional<std::string> Workspace::save(const std::string& name, const StudyText& study) const {
  const fs::path file = study_file(name);
  check_length_of_study(study.text);
  const auto earlier = fs::exists(file) ? std::optional(text_on_disk(file)) : std::nullopt;
  if (earlier && sha256(*earlier) != study.version) return {};
  if (earlier && ::access(file.c_str(), W_OK) != 0) refuse_errno("cannot write {}", name);
  const bool has_returns = earlier && earlier->contains("\r\n");
  const std::string text = has_returns ? replace_all(study.text, "\n", "\r\n") : study.text;
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const std::string mark(read_file(file, kByteOrderMark.size()) == kByteOrderMark ? kByteOrderMark
                                                                                  : "");

  // A full disk must not leave half a file.
  make_folder(file.parent_path());
  const OwnedFolder nearby(file.parent_path() / fmt::format(".howbig-{}", ::getpid()));
  make_private_folder(nearby.path());
  const fs::path fresh = nearby.path() / file.filename();
  const Descriptor copy = open_file(fresh, O_WRONLY | O_CREAT | O_EXCL);
  if (!copy || !write_all(copy.get(), mark + text) || ::fsync(copy.get()) != 0) {
    refuse_errno("cannot write {}", name);
  }
  if (struct stat status{}; ::stat(file.c_str(), &status) == 0) {
    std::ignore =
        ::fchown(copy.get(), ::geteuid() == 0 ? status.st_uid : ::geteuid(), status.st_gid);
    ::fchmod(copy.get(), status.st_mode);
  }
  if (fs::exists(file) && text_on_disk(file) != earlier) return {};
  fs::rename(fresh, file);
  return sha256(text);
}

}  // namespace howbig
