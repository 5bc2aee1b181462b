// Reads a target's two streams as they come, in bounded memory. No secret leaves it.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "base/sha256.hpp"
#include "order/order.hpp"
#include "probe/signatures.hpp"
#include "probe/transcript.hpp"
#include "record/probe.hpp"

namespace howbig {

/// What the output showed. Each rule that matched is kept with its first line.
struct Findings {
  std::map<SignatureLine, std::string> signatures;
  std::map<const Pattern*, std::string> patterns;
};

class Output {
 public:
  static constexpr std::size_t kStdout = 0;
  static constexpr std::size_t kStderr = 1;

  explicit Output(const Criteria& criteria) : criteria_(criteria) {}

  void add(std::size_t stream, std::string_view bytes);
  /// Ends both streams, and gives the probe its metrics and the checksums of its output.
  const Findings& finish(Probe& probe);
  /// The head and tail of a stream.
  std::string excerpt(std::size_t stream) const;

 private:
  struct Stream {
    Transcript transcript;
    Transcript::Passage head;
    std::uint64_t scanned = 0;
    SignatureReader signatures;
    Sha256 chosen_lines;
    bool any_chosen = false;
  };
  struct Quote {
    const Stream* stream = nullptr;
    Transcript::Passage passage{};

    std::string text() const;
  };
  struct Metric {
    Quote name;  ///< Empty if the user gave it.
    Quote value;
  };

  static Quote quote(const Stream& stream, std::string_view part);
  bool asked_for(std::string_view metric) const;
  void scan(Stream& stream, std::string_view lines);
  void scan_for_patterns(Stream& stream, std::string_view lines);
  void scan_last_line(Stream& stream);
  void read_report_line(const Stream& stream, std::string_view line);
  void forget_old_bytes(Stream& stream);
  void give_metrics(Probe& probe) const;

  const Criteria& criteria_;
  std::array<Stream, 2> streams_;
  Sha256 stdout_hash_;
  std::map<SignatureLine, Quote> signatures_;
  std::map<const Pattern*, Quote> patterns_;
  std::map<std::string, Metric, std::less<>> metrics_;
  Findings findings_;
};

}  // namespace howbig
