// Reads a target's two streams as they come, in bounded memory.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/sha256.hpp"
#include "order/order.hpp"
#include "probe/signatures.hpp"

namespace howbig {

/// What the output showed. Each rule that matched is kept with its first line.
struct Findings {
  std::map<const Signature*, std::string> signatures;
  std::map<const Pattern*, std::string> patterns;
  Scalars metrics;
};

/// Adds the pairs of a "howbig: seconds=1.2 checksum=ab12" line. Any other line adds nothing.
void read_report_line(std::string_view line, Scalars& metrics);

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
    std::string head;
    std::string tail;
    std::uint64_t size = 0;
    std::string unfinished_line;
    Sha256 chosen_lines;
    bool any_chosen = false;
  };

  void scan(Stream& stream, std::string_view lines);

  const Criteria& criteria_;
  std::array<Stream, 2> streams_;
  Sha256 stdout_hash_;
  Findings findings_;
};

}  // namespace howbig
