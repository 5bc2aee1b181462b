// What a journal holds. docs/journal.md describes the same from the outside.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "record/probe.hpp"
#include "record/request.hpp"
#include "record/result.hpp"
#include "record/snapshot.hpp"

namespace howbig {

inline constexpr int kFormatVersion = 1;

enum class Kind { search, forecast, instances };
constexpr auto names_of(Kind) { return std::array{"search", "forecast", "instances"}; }

/// The first line.
struct Header {
  Kind kind = Kind::search;
  Request request{};
  Amounts budget{};      ///< With percentages worked out.
  std::string root{};    ///< The checkout that held the order, or else its directory.
  std::string folder{};  ///< Where the record was made.
  std::vector<Trial> hints{};
  bool same_program = false;  ///< The hints are of this very command.
  std::string tool{};         ///< In a study.
  std::string model{};
  std::string created_at{};
};

/// Written before a probe, with enough to tell how the search stands without reading the rest.
struct Started {
  int index = 0;
  Size n = 0;
  std::optional<Size> largest{};
  std::optional<Size> over{};
  double spent_seconds = 0;
  std::string host{};
  std::string started_at{};
  std::vector<int> beside{};  ///< The indices of the other probes in flight.
  std::string file{};
};

/// Why a study's job could not start or go on. It stands until any other line follows it.
struct Setback {
  std::string message;
};

/// A study has been run again, and some of its probes are to be.
struct Amendment {
  Request request{};  ///< These replace the header's.
  Amounts budget{};
  std::vector<int> raised{};   ///< The overruns of a limit that is now higher.
  std::vector<int> retried{};  ///< The failures.
  std::vector<int> changed{};  ///< The runs of files that have been edited.
};

inline constexpr std::array kStreams{"stdout", "stderr"};

/// Where the head and tail of a probe's stream are kept in a record's folder.
fs::path output_path(const fs::path& folder, int index, std::string_view stream);

using RunsBySize = std::map<Size, std::vector<const Probe*>>;

struct Record {
  fs::path folder{};
  Header header{};
  std::vector<Snapshot> environments{};
  std::vector<Probe> probes{};
  std::optional<Started> started{};     ///< The latest, unless a result follows it.
  std::optional<Result> result{};       ///< Unless a probe was started after it.
  std::optional<Started> last_start{};  ///< As it was read, whatever followed it.
  std::vector<Started> in_flight{};     ///< Started, with no probe to show for it.
  int attempts = 0;  ///< How often in a row the latest size was started, and howbig killed.

  bool is_final() const { return result && result->is_final(); }
  void add(const Started& start);
  void add(Probe probe);
  void add(Result end);
  void add(const Amendment& amendment);

  /// Makes those count again that overran a limit no lower than the budget's, unless run since.
  void restore_overruns();

  /// Whether any probe counts.
  bool has_evidence() const;
  /// The probes that count, without crowded ones that missed or have been run again.
  RunsBySize by_size() const;
  double spent() const;
  const Snapshot* environment(const std::string& id) const;
  /// The environment of the first probe that counts as evidence, or else the first of all.
  const Snapshot* baseline() const;
  /// The probe that best stands for a size: a pass if `passed`, otherwise the latest non-pass.
  const Probe* probe_at(std::optional<Size> n, bool passed) const;
  /// Whether a probe wrote to this named file, so that its hash in a snapshot means nothing.
  bool wrote_to(const std::string& key) const;
  /// The head and tail of a probe's "stdout" or "stderr", if the record itself holds them.
  std::optional<std::string> kept_output(const Probe& probe, std::string_view stream) const;
};

}  // namespace howbig
