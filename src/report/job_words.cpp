#include "report/job_words.hpp"

#include <algorithm>

#include "report/score.hpp"
#include "report/summary.hpp"

namespace howbig {
namespace {

std::string failure_in_words(const Probe& probe, bool with_output) {
  Probe told = probe;
  if (!with_output) {
    told.line = probe.rule && probe.rule != Rule::exit && probe.rule != Rule::signal
                    ? "by the rule '" + name_of(*probe.rule) + "'"
                    : "";
  }
  return fmt::format("{} ({})", probe.subject().text("size "), failure_text(told));
}

}  // namespace

std::string format_bracket(std::optional<Size> largest, std::optional<Size> over) {
  if (!largest && !over) return {};
  return (largest ? std::to_string(*largest) : "") + ".." + (over ? std::to_string(*over) : "");
}

// What was written as a probe began holds only until that has ended.
Bracket bracket_of(const Record& record) {
  if (record.in_flight.empty()) return static_cast<Bracket>(standing(record));
  return {record.in_flight.back().largest, record.in_flight.back().over};
}

std::string bracket_in_words(const Record& record) {
  const Bracket bracket = bracket_of(record);
  return bracket.largest || bracket.over
             ? "bound in " + format_bracket(bracket.largest, bracket.over)
             : "";
}

std::string files_in_words(const Parts& parts) {
  const Score score = score_of(judge_files(parts), {});
  std::string text = fmt::format("solved {} of {}", score.solved, score.files);
  if (score.failed > 0) text += fmt::format(", {} failed", score.failed);
  if (score.not_run > 0) text += fmt::format(", {} to run", score.not_run);
  return text;
}

std::string result_text(const Result& result) {
  const auto with_computed = [&](Size n) {
    return with_values(std::to_string(n), {result.computed.begin(), result.computed.end()});
  };
  if (result.is<verdict::Found>()) {
    return fmt::format("largest {}, limited by {}", with_computed(*result.largest),
                       result.limited_by);
  }
  if (const auto* estimated = result.as<verdict::Estimated>()) {
    const auto& [estimate, low, high] = estimated->interval;
    return fmt::format("about {} ({} to {}), limited by {}", with_computed(estimate), low, high,
                       result.limited_by);
  }
  if (result.is<verdict::Max>()) {
    return fmt::format("largest {}, the most allowed", *result.largest);
  }
  if (result.is<verdict::None>()) return "no size fits";
  if (const auto* failed = result.as<verdict::Failed>()) {
    return fmt::format("failed at n={}: {}", failed->at, failed->reason);
  }
  if (const auto* unfinished = result.as<verdict::Unfinished>()) {
    return "unfinished: " + unfinished->reason;
  }
  return counted(static_cast<std::size_t>(result.probes), "run") +
         (result.skipped.empty() ? "" : ", " + counted(result.skipped.size(), "size") + " not run");
}

std::string detail_of(const Part& part) {
  if (part.state == JobState::error) return part.error;
  if (part.result() != nullptr) return result_text(*part.result());
  if (!part.record && part.state == JobState::running) return "starting, or waiting for a node";
  if (!part.record || !part.record->started) return {};
  Strings words;
  for (const Started& each : part.record->in_flight) {
    words.push_back(fmt::format("on {} at {}", each.host.empty() ? "no node yet" : each.host,
                                Subject{.n = each.n, .file = each.file}.text()));
  }
  if (const std::string bracket = bracket_in_words(*part.record); !bracket.empty()) {
    words.push_back(bracket);
  }
  return join(words, ", ");
}

std::string state_in_words(const Part& part) {
  if (part.state != JobState::done) return name_of(part.state);
  return part.result() != nullptr && part.result()->is<verdict::Failed>() ? "failed" : "finished";
}

std::string reason_in_words(const Part& part, bool with_output) {
  if (part.state == JobState::error || !part.record) return part.error;
  const Record& record = *part.record;
  const Result* result = part.result();
  if (const auto* unfinished = result != nullptr ? result->as<verdict::Unfinished>() : nullptr) {
    return unfinished->reason;
  }
  if (!record.in_flight.empty()) {
    const Started& started = record.in_flight.back();
    return "at " + Subject{.n = started.n, .file = started.file}.text("size ");
  }
  const auto* failed = result != nullptr ? result->as<verdict::Failed>() : nullptr;
  const auto is_told = [&](const Probe& probe) {
    return probe.outcome == Outcome::failed && (failed == nullptr || probe.n == failed->at);
  };
  const auto first = std::ranges::find_if(record.probes, is_told);
  if (first == record.probes.end()) {
    return failed != nullptr ? fmt::format("its cost collapsed at size {}", failed->at) : "";
  }
  if (failed != nullptr) return "at " + failure_in_words(*first, with_output);
  const auto count = static_cast<std::size_t>(std::ranges::count_if(record.probes, is_told));
  return fmt::format("{} failed, first at {}", counted(count, "run"),
                     failure_in_words(*first, with_output));
}

}  // namespace howbig
