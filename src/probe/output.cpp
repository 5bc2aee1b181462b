#include "probe/output.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

namespace howbig {
namespace {

constexpr std::size_t kKeptAtEachEnd = 32 << 10;
// A longer line is matched in pieces, which overlap so that no short match is cut in two.
constexpr std::size_t kLongestLine = 1 << 20;
constexpr std::size_t kOverlap = 4096;
constexpr std::size_t kMostMetrics = 100;
constexpr std::size_t kLongestValue = 256;

bool is_checksum(std::string_view name) { return name.starts_with("checksum"); }

// A checksum such as 0012 or 1e10 stays text, and so does a count too long for 64 bits.
Scalar metric_value(std::string_view name, std::string_view text) {
  static const Pattern kGrouped(R"(^\d{1,3}(,\d{3})+$)");
  std::string value(trim(text).substr(0, kLongestValue));
  if (is_checksum(name)) return value;
  if (contains(value, ",") && kGrouped.first_line(value)) std::erase(value, ',');
  if (const auto integer = to_integer(value)) return *integer;
  const auto number = to_number(value);
  if (number && value.find_first_of(".eE") != value.npos) return *number;
  return value;
}

// The part of a long line that is worth quoting.
std::string quoted(std::string_view line, std::string_view wanted) {
  constexpr std::size_t kLongest = 300;
  const std::size_t at = line.find(wanted);
  const std::size_t from = at != line.npos && at > kLongest / 2 ? at - kLongest / 2 : 0;
  return printable(trim(line.substr(from, kLongest)));
}

template <class Visit>
void for_each_match(const Pattern& pattern, std::string_view lines, Visit visit) {
  while (const auto line = pattern.first_line(lines)) {
    visit(*line);
    lines.remove_prefix(
        std::min(static_cast<std::size_t>(line->end() - lines.begin()) + 1, lines.size()));
  }
}

std::string untimed_checksum(std::string_view text) {
  static const Pattern kTiming(
      R"((?i)time|elapsed|second|duration|took|/s(ec)?\b|\d ?(s|ms|us|µs|ns|secs?)\b|\d:\d\d|^howbig:)");
  Sha256 hash;
  for (const std::string_view line : split(text, "\n")) {
    if (kTiming.first_line(line)) continue;
    hash.add(line);
    hash.add("\n");
  }
  return hash.finish();
}

}  // namespace

void read_report_line(std::string_view line, Scalars& metrics) {
  line = trim(line);
  line = trim(line.substr(line.rfind('\r') + 1));  // After a progress bar.
  if (!line.starts_with(kReportMark)) return;
  for (const std::string_view pair : split(line.substr(kReportMark.size()), " \t")) {
    const std::size_t equals = pair.find('=');
    if (equals == 0 || equals > kLongestValue || equals + 1 == pair.size()) continue;
    const std::string name = printable(pair.substr(0, equals));
    if (metrics.size() < kMostMetrics || metrics.contains(name)) {
      metrics[name] = metric_value(name, pair.substr(equals + 1));
    }
  }
}

void Output::add(std::size_t stream_number, std::string_view bytes) {
  Stream& stream = streams_.at(stream_number);
  if (stream_number == kStdout) stdout_hash_.add(bytes);
  stream.size += bytes.size();
  const std::size_t for_head = std::min(kKeptAtEachEnd - stream.head.size(), bytes.size());
  stream.head += bytes.substr(0, for_head);
  stream.tail +=
      bytes.substr(std::max(for_head, bytes.size() - std::min(bytes.size(), kKeptAtEachEnd)));
  if (stream.tail.size() > 2 * kKeptAtEachEnd) {
    stream.tail.erase(0, stream.tail.size() - kKeptAtEachEnd);
  }

  std::string& pending = stream.unfinished_line;
  if (const std::size_t first_end = bytes.find('\n'); first_end != bytes.npos) {
    const std::size_t last_end = bytes.rfind('\n');
    scan(stream, pending.append(bytes.substr(0, first_end + 1)));
    scan(stream, bytes.substr(first_end + 1, last_end - first_end));
    pending.clear();
    bytes.remove_prefix(last_end + 1);
  }
  for (pending += bytes; pending.size() > kLongestLine; pending.erase(0, kLongestLine - kOverlap)) {
    scan(stream, std::string_view(pending).substr(0, kLongestLine));
  }
}

void Output::scan(Stream& stream, std::string_view lines) {
  for_each_suspect_line(lines, [&](std::string_view line) {
    read_report_line(line, findings_.metrics);
    for (const Signature& signature : signatures()) {
      if (criteria_.signatures && !findings_.signatures.contains(&signature) &&
          shows(signature, line)) {
        findings_.signatures[&signature] = quoted(line, signature.text);
      }
    }
  });
  for (const auto* patterns : {&criteria_.expect, &criteria_.fail, &criteria_.over}) {
    for (const Pattern& pattern : *patterns) {
      if (findings_.patterns.contains(&pattern)) continue;
      if (const auto line = pattern.first_line(lines)) {
        findings_.patterns[&pattern] = quoted(*line, pattern.capture(*line));
      }
    }
  }
  for (const auto& [name, pattern] : criteria_.metrics) {
    std::optional<std::string_view> last;
    for_each_match(pattern, lines, [&](std::string_view line) { last = line; });
    if (last) findings_.metrics[name] = metric_value(name, pattern.capture(*last));
  }
  if (!criteria_.checksum_lines) return;
  for_each_match(*criteria_.checksum_lines, lines, [&](std::string_view line) {
    stream.chosen_lines.add(line);
    stream.chosen_lines.add("\n");
    stream.any_chosen = true;
  });
}

const Findings& Output::finish(Probe& probe) {
  for (Stream& stream : streams_) scan(stream, stream.unfinished_line);
  auto& [out, err] = streams_;
  probe.stdout_sha256 = stdout_hash_.finish();
  if (out.size > 0 && out.size <= 2 * kKeptAtEachEnd) {
    probe.stdout_untimed_sha256 = untimed_checksum(out.head + out.tail);
  }
  // Apart, because how the two streams interleave is a matter of chance.
  if (out.any_chosen) probe.checksums["lines"] = out.chosen_lines.finish();
  if (err.any_chosen) probe.checksums["stderr_lines"] = err.chosen_lines.finish();
  probe.metrics = findings_.metrics;
  for (const auto& [name, value] : probe.metrics) {
    if (is_checksum(name)) probe.checksums[name] = to_text(value);
  }
  return findings_;
}

std::string Output::excerpt(std::size_t stream_number) const {
  const Stream& stream = streams_.at(stream_number);
  if (stream.size <= 2 * kKeptAtEachEnd) return stream.head + stream.tail;
  return fmt::format("{}\n[{} bytes left out]\n{}", stream.head, stream.size - 2 * kKeptAtEachEnd,
                     stream.tail.substr(stream.tail.size() - kKeptAtEachEnd));
}

}  // namespace howbig
