// A folder with study files and records, out of which no name leads.
#pragma once

#include "base/files.hpp"
#include "base/text.hpp"

namespace howbig {

struct StudyText {
  std::string text;     ///< With plain newlines.
  std::string version;  ///< Differs once the file does.
};

/// Names are relative to it, and its members throw UserError.
class Workspace {
 public:
  struct Contents {
    Strings studies;
    Strings records;
    bool is_cut_short = false;  ///< The folder is too large to be searched whole.
  };

  explicit Workspace(const fs::path& folder);

  const fs::path& root() const { return root_; }
  /// Refuses a name that leaves the folder, or passes through a link.
  fs::path inside(const std::string& name) const;
  fs::path study_file(const std::string& name) const;
  Contents contents() const;

  /// One that is not there has no text and no version.
  StudyText open(const std::string& name) const;
  /// Only over the file of that version, which is empty for none. Returns the new version, or
  /// nothing if the file has changed meanwhile.
  std::optional<std::string> save(const std::string& name, const StudyText& study) const;

 private:
  fs::path root_;
};

}  // namespace howbig
