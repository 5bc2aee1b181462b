#include "probe/output.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "probe/metric_values.hpp"

namespace howbig {
namespace {

constexpr std::size_t kKeptAtEachEnd = 32 << 10;
// Old bytes go in batches, as the rest must then be moved.
constexpr std::size_t kForgottenAtOnce = 256 << 10;
// A longer line is matched in pieces, which overlap so that no short match is cut in two.
constexpr std::size_t kLongestLine = 1 << 20;
constexpr std::size_t kOverlap = 4096;
constexpr std::size_t kMostMetrics = 1000;
constexpr std::size_t kLongestValue = 256;

bool is_checksum(std::string_view name) { return name.starts_with("checksum"); }

// The part of a long line that is worth quoting.
std::string_view part_around(std::string_view line, std::size_t column) {
  constexpr std::size_t kLongest = 300;
  return trim(line.substr(column > kLongest / 2 ? column - kLongest / 2 : 0, kLongest));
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

std::string Output::Quote::text() const {
  return stream != nullptr ? stream->transcript.redacted(passage) : "";
}

Output::Quote Output::quote(const Stream& stream, std::string_view part) {
  return {&stream, stream.transcript.passage(part)};
}

bool Output::asked_for(std::string_view metric) const {
  return criteria_.limited_metrics.contains(metric) || criteria_.metrics.contains(metric);
}

void Output::add(std::size_t stream_number, std::string_view bytes) {
  Stream& stream = streams_.at(stream_number);
  if (stream_number == kStdout) stdout_hash_.add(bytes);
  Transcript& transcript = stream.transcript;
  transcript.add(bytes);
  stream.head.size = std::min<std::uint64_t>(transcript.size(), kKeptAtEachEnd);
  if (bytes.contains("\n")) {
    const std::string_view unread = transcript.from(stream.scanned);
    const std::string_view lines = unread.substr(0, unread.rfind('\n') + 1);
    scan(stream, lines);
    stream.scanned += lines.size();
  }
  while (transcript.size() - stream.scanned > kLongestLine) {
    scan(stream, transcript.from(stream.scanned).substr(0, kLongestLine));
    stream.scanned += kLongestLine - kOverlap;
  }
  forget_old_bytes(stream);
}

void Output::forget_old_bytes(Stream& stream) {
  Transcript& transcript = stream.transcript;
  const std::size_t needed =
      std::max<std::size_t>(transcript.size() - stream.scanned, kKeptAtEachEnd) +
      Transcript::kLongestSecret;
  if (transcript.held() < needed + kForgottenAtOnce) return;
  const std::uint64_t before = transcript.size() - needed;
  const auto save = [&](Quote& kept) {
    if (kept.stream == &stream) transcript.save(kept.passage, before);
  };
  transcript.save(stream.head, before);
  for (auto& [sighting, line] : signatures_) save(line);
  for (auto& [pattern, line] : patterns_) save(line);
  for (auto& [name, metric] : metrics_) {
    save(metric.name);
    save(metric.value);
  }
  transcript.forget(before);
}

void Output::read_report_line(const Stream& stream, std::string_view line) {
  line = trim(line);
  if (!line.starts_with(kReportMark)) return;
  for (const std::string_view pair : split(line.substr(kReportMark.size()), " \t")) {
    const std::size_t equals = pair.find('=');
    if (equals == 0 || equals > kLongestValue || equals + 1 == pair.size()) continue;
    const std::string_view name = pair.substr(0, equals);
    const bool wanted = asked_for(name);
    if (!wanted && metrics_.size() >= kMostMetrics && !metrics_.contains(name)) continue;
    metrics_[std::string(name)] = {wanted ? Quote() : quote(stream, name),
                                   quote(stream, pair.substr(equals + 1, kLongestValue))};
  }
}

void Output::scan(Stream& stream, std::string_view lines) {
  suspect_lines().for_each_hit(lines, [&](const WordSearch::Hit& hit) {
    read_report_line(stream, hit.line);
    if (!criteria_.signatures) return;
    if (const auto sighting = stream.signatures.read(hit)) {
      signatures_.try_emplace(*sighting, quote(stream, part_around(hit.line, hit.column)));
    }
  });
  scan_for_patterns(stream, lines);
}

void Output::scan_last_line(Stream& stream) {
  const std::uint64_t size = stream.transcript.size();
  std::string_view tail =
      stream.transcript.from(size - std::min<std::uint64_t>(size, kKeptAtEachEnd));
  tail = tail.substr(0, tail.find_last_not_of(" \t\r\n") + 1);
  suspect_lines().for_each_hit(tail.substr(tail.find_last_of("\r\n") + 1), [&](const auto& hit) {
    const auto sighting = stream.signatures.read(hit, true);
    if (!sighting || sighting->sign != Sign::died_of_memory) return;
    if (signatures_.contains(*sighting)) return;
    signatures_[*sighting] = quote(stream, part_around(hit.line, hit.column));
    // A general last line must not hide an earlier one that names the GPU.
    if (const auto gpu = signatures_.find({Sign::memory_error, true}); gpu != signatures_.end()) {
      signatures_.try_emplace({Sign::died_of_memory, true}, gpu->second);
    }
  });
}

void Output::scan_for_patterns(Stream& stream, std::string_view lines) {
  for (const auto* patterns : {&criteria_.expect, &criteria_.fail, &criteria_.over}) {
    for (const Pattern& pattern : *patterns) {
      if (patterns_.contains(&pattern)) continue;
      if (const auto line = pattern.first_line(lines)) {
        patterns_[&pattern] = quote(stream, part_around(*line, line->find(pattern.capture(*line))));
      }
    }
  }
  for (const auto& [name, pattern] : criteria_.metrics) {
    std::optional<std::string_view> last;
    for_each_match(pattern, lines, [&](std::string_view line) { last = line; });
    if (!last) continue;
    metrics_[name] = {{}, quote(stream, trim(pattern.capture(*last)).substr(0, kLongestValue))};
  }
  if (!criteria_.checksum_lines) return;
  for_each_match(*criteria_.checksum_lines, lines, [&](std::string_view line) {
    stream.chosen_lines.add(line);
    stream.chosen_lines.add("\n");
    stream.any_chosen = true;
  });
}

void Output::give_metrics(Probe& probe) const {
  probe.metrics.clear();
  for (const auto& [printed_name, metric] : metrics_) {
    const bool wanted = asked_for(printed_name);
    const std::string name = wanted ? printed_name : printable(metric.name.text());
    const std::string text = metric.value.text();
    // A checksum such as 0012 or 1e10 stays text.
    probe.metrics[name] = is_checksum(name) ? text : metric_value(text, wanted);
    if (is_checksum(name)) probe.checksums[name] = text;
  }
}

const Findings& Output::finish(Probe& probe) {
  for (Stream& stream : streams_) scan(stream, stream.transcript.from(stream.scanned));
  auto& [out, err] = streams_;
  if (criteria_.signatures) {
    scan_last_line(out);
    scan_last_line(err);
  }
  probe.stdout_sha256 = stdout_hash_.finish();
  if (out.transcript.size() > 0 && out.transcript.size() <= 2 * kKeptAtEachEnd) {
    probe.stdout_untimed_sha256 = untimed_checksum(out.transcript.from(0));
  }
  // Apart, because how the two streams interleave is a matter of chance.
  if (out.any_chosen) probe.checksums["lines"] = out.chosen_lines.finish();
  if (err.any_chosen) probe.checksums["stderr_lines"] = err.chosen_lines.finish();
  give_metrics(probe);
  for (const auto& [sighting, line] : signatures_) {
    findings_.signatures[sighting] = printable(line.text());
  }
  for (const auto& [pattern, line] : patterns_) {
    findings_.patterns[pattern] = printable(line.text());
  }
  return findings_;
}

std::string Output::excerpt(std::size_t stream_number) const {
  const Stream& stream = streams_.at(stream_number);
  const Transcript& transcript = stream.transcript;
  const std::uint64_t size = transcript.size();
  if (size <= 2 * kKeptAtEachEnd) return transcript.redacted({0, size});
  return fmt::format("{}\n[{} bytes left out]\n{}", transcript.redacted(stream.head),
                     size - 2 * kKeptAtEachEnd,
                     transcript.redacted({size - kKeptAtEachEnd, kKeptAtEachEnd}));
}

}  // namespace howbig
