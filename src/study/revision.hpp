// What becomes of a study's records when it is run again, with its file or its tools changed.
#pragma once

#include <set>

#include "study/jobs.hpp"

namespace howbig {

class Revision {
 public:
  /// Changes nothing yet. Throws UserError if any of the jobs was measured under another order or
  /// with other files, and no pattern in `redo` matches it.
  Revision(const fs::path& study, const StudyPlan& plan, const Strings& only, const Strings& redo);

  bool reopens(const Job& job) const;
  /// Whether any record that had ended is to get more probes.
  bool continues_any() const { return !continued_.empty(); }
  /// Returns what it has done, for the user.
  Strings apply() const;

 private:
  std::optional<std::string> consider(const Cell& cell, const Record& record);
  std::vector<int> runs_of_changed_files(const Cell& cell, const Record& record);

  fs::path study_;
  std::map<fs::path, std::optional<std::string>> hashes_;
  std::set<std::string> set_aside_;
  std::set<std::string> continued_;
  std::map<std::string, Amendment> amendments_;
};

/// Their indices, if the record ended by them. Its job sees to that, as it knows the machine.
std::vector<int> failures_to_retry(const Record& record);

/// Where the cell's latest record went that was set aside, if any was.
std::optional<fs::path> superseded_record(const fs::path& study, const Cell& cell);

}  // namespace howbig
