// What a journal holds. docs/journal.md describes the same from the outside.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "environment/snapshot.hpp"
#include "order/request.hpp"
#include "record/probe.hpp"

namespace howbig {

inline constexpr int kFormatVersion = 1;

inline constexpr std::string_view kSearch = "search";
inline constexpr std::string_view kForecast = "forecast";
inline constexpr std::string_view kInstances = "instances";

/// The first line.
struct Header {
  std::string kind{kSearch};
  Request request{};
  Amounts budget{};      ///< With percentages worked out.
  std::string root{};    ///< The checkout that held the order, or else its directory.
  std::string folder{};  ///< Where the record was made.
  std::vector<Trial> hints{};
  std::string tool{};  ///< In a study.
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
};

/// Why a study's job could not start or go on. It stands until any other line follows it.
struct Setback {
  std::string message;
};

struct Result {
  std::string status{};
  std::optional<Size> next{};
  std::optional<Size> largest{};
  std::optional<Size> over{};
  std::optional<Size> failed_at{};
  std::optional<Size> estimate{};
  std::optional<Size> low{};
  std::optional<Size> high{};
  std::string limited_by{};
  std::string reason{};
  int probes = 0;
  double spent_seconds = 0;
  std::map<std::string, Growth> growth{};
  std::vector<Size> inferred{};  ///< Instances that were skipped as smaller ones overran.
  Strings warnings{};

  /// Whether resuming would have nothing to do.
  bool is_final() const { return status != "unfinished" && status != "searching"; }
  int exit_status() const;
};

/// Where the head and tail of a probe's "stdout" or "stderr" are kept in a record's folder.
fs::path output_path(const fs::path& folder, int index, std::string_view stream);

struct Record {
  fs::path folder{};
  Header header{};
  std::vector<Snapshot> environments{};
  std::vector<Probe> probes{};
  std::optional<Started> started{};  ///< The latest, unless a result follows it.
  std::optional<Result> result{};    ///< Unless a probe was started after it.
  int attempts = 0;  ///< How often in a row that size was started, with no probe to show for it.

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
  Problem problem() const;
};

}  // namespace howbig
