// What becomes of a study's records when it is run again, with its file or its tools changed.
#pragma once

#include <set>

#include "environment/continuity.hpp"
#include "study/jobs.hpp"

namespace howbig {

/// Why a record cannot be gone on with.
struct Conflict {
  std::string cause;
  bool is_of_order;  ///< Rather than of a file.

  bool operator<(const Conflict& other) const { return cause < other.cause; }
};

class Revision {
 public:
  /// Changes nothing yet. Throws UserError if any of the jobs was measured under another order or
  /// with other files, and no pattern in `redo` matches it.
  Revision(const fs::path& study, const StudyPlan& plan, const Strings& only, const Strings& redo);

  /// Whether nothing of it is left to run.
  bool leaves_done(const Job& job) const;
  /// Whether any record that had ended is to get more probes.
  bool continues_any() const { return continues_any_; }
  /// Returns what it has done, for the user.
  Strings apply() const;

 private:
  std::optional<Conflict> consider(const Cell& cell, const Record& record);
  std::vector<int> runs_of_changed_files(const Cell& cell, const Record& record);

  fs::path study_;
  Hashes hashes_;
  std::set<std::string> set_aside_;
  std::set<std::string> done_;
  std::map<std::string, Amendment> amendments_;
  bool continues_any_ = false;
};

/// Their indices, if the record ended by them. Its job sees to that, as it knows the machine.
std::vector<int> failures_to_retry(const Record& record);

/// Where the cell's latest record went that was set aside, if any was.
std::optional<fs::path> superseded_record(const fs::path& study, const Cell& cell);

}  // namespace howbig
