// DIR/journal.jsonl: append-only, one JSON object a line, with one writer at a time.
#pragma once

#include <optional>
#include <string>

#include "base/files.hpp"
#include "record/codec.hpp"

namespace howbig {

fs::path journal_path(const fs::path& folder);

class Journal {
 public:
  enum class IfUnwritten { keep, remove };

  /// Creates the folder and the file if need be, and holds the lock until destroyed. A torn last
  /// line is cut off before the first append. Throws UserError, also if another process has the
  /// lock, or if writing to the record would follow a link out of it.
  explicit Journal(const fs::path& folder, IfUnwritten unwritten = IfUnwritten::keep);
  Journal(Journal&&) = default;
  ~Journal();

  /// Takes anything that encode() does, and returns once its line is on disk.
  void append(const auto& entry) { write(encode(entry)); }

 private:
  void write(const Json& entry);

  fs::path path_;
  std::vector<fs::path> provisional_;  // To be removed if the file stays empty.
  Descriptor file_;
  std::optional<std::size_t> length_;
};

/// Whether a process is writing to the record now.
bool is_being_written(const fs::path& folder);
/// That process, if it is the user's and on this machine.
std::optional<pid_t> writer_of(const fs::path& folder);

enum class Depth {
  whole,
  ends,  ///< The header, and the latest `started` or `result` line.
};

/// Nothing if there is no journal, or not one whole line in it. Throws UserError if it is damaged,
/// from a newer howbig, or a study's.
std::optional<Record> read_record(const fs::path& folder, Depth depth = Depth::whole);
/// What a study's job has recorded.
struct JobJournal {
  std::optional<Record> record;
  std::string setback;  ///< If that is the last line.
};
JobJournal read_job(const fs::path& folder, Depth depth = Depth::whole);
/// As read_record(), for a journal's text.
std::optional<Record> parse_record(std::string_view text, Depth depth = Depth::whole);
/// As read_record(), but a missing one is an error too.
Record require_record(const fs::path& folder);

/// The latest plan, or nothing if the folder holds no study.
std::optional<StudyPlan> read_study(const fs::path& folder);

}  // namespace howbig
