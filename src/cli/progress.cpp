#include "cli/progress.hpp"

#include "cli/terminal.hpp"
#include "order/secrets.hpp"
#include "order/spelling.hpp"
#include "record/study_plan.hpp"
#include "report/job_words.hpp"
#include "report/summary.hpp"

namespace howbig {
namespace {

std::string label_of(const Record& record) {
  const Header& header = record.header;
  return header.tool.empty() ? "" : printable(fmt::format("{} {} ", header.model, header.tool));
}

}  // namespace

std::string subject_text(const Probe& probe) {
  return printable(with_values(Subject{.n = probe.n, .file = probe.file}.text(),
                               {probe.computed.begin(), probe.computed.end()}));
}

Json in_flight_json(const Record& record) {
  Json all = Json::array();
  for (const Started& started : record.in_flight) {
    Json& entry = all.emplace_back(Json{{"index", started.index}, {"n", started.n}});
    if (!started.file.empty()) entry["file"] = started.file;
    if (!started.host.empty()) {
      entry.update({{"host", started.host}, {"started_at", started.started_at}});
    }
  }
  return all;
}

Strings format_usage(const Probe& probe, const Amounts& budget) {
  Strings parts{probe.seconds ? format_duration(*probe.seconds) : "",
                probe.bytes ? format_bytes(static_cast<double>(*probe.bytes)) : ""};
  for (const auto& [resource, amount] : probe.used()) {
    if (!budget.contains(resource) || resource == resource::kTime ||
        resource == resource::kMemory) {
      continue;
    }
    parts.push_back(printable(resource) + " " + format_amount(resource, amount));
  }
  return parts;
}

ProgressDisplay::ProgressDisplay(const Display& display, bool plain) {
  if (!plain && is_terminal(Stream::err)) mode_ = Mode::live;
  if (display.quiet) mode_ = Mode::silent;
}

void ProgressDisplay::noted(const std::string& text) {
  clear();
  if (mode_ != Mode::silent) say(printable(text) + "\n");
}

void ProgressDisplay::warned(const std::string& text) {
  clear();
  warn({text});
}

void ProgressDisplay::clear() {
  const std::size_t shown = std::exchange(lines_shown_, 0);
  if (shown > 0) say(shown == 1 ? "\r\033[K" : fmt::format("\r\033[{}A\033[J", shown - 1));
}

void ProgressDisplay::opened(const Record& record) {
  if (const auto lost = lost_probe_text(record);
      lost && (record.attempts > 1 || mode_ != Mode::silent)) {
    warn({label_of(record) + *lost});
  }
  if (mode_ == Mode::silent || !record.header.tool.empty() || record.is_final()) {
    return;
  }
  say(fmt::format(
      "{} {} within {}\n", record.probes.empty() ? "Sizing" : "Resuming",
      paint(Tone::strong, printable(format_command(conceal(record.header.request).command))),
      format_budget(record.header.budget)));
}

void ProgressDisplay::starting(const Record& record, const Errand& errand) {
  const Started& started = *record.started;
  lines_[started.index] = {fmt::format("{}{:>3}  {}", label_of(record), started.index,
                                       Subject{.n = started.n, .file = started.file}.text()),
                           errand,
                           {},
                           started.host.empty()};
  bracket_ = format_bracket(started.largest, started.over);
  const auto limit = record.header.budget.find(resource::kTime);
  time_limit_ = limit != record.header.budget.end() ? std::optional(limit->second) : std::nullopt;
  draw();
}

void ProgressDisplay::progressed(const Progress& progress) {
  Line& line = lines_.at(progress.index);
  line.progress = progress;
  line.is_waiting = false;
  draw();
}

std::string ProgressDisplay::text_of(const Line& line) const {
  if (line.is_waiting) return line.label + "  waiting for a node";
  const Progress& progress = line.progress;
  std::string text = fmt::format(
      "{}  {}{}{}", line.label, progress.node.empty() ? "" : "on " + progress.node + "  ",
      progress.preparing ? "preparing " : "", format_duration(progress.seconds));
  const auto predicted = line.errand.predicted.find(resource::kTime);
  if (!progress.preparing && predicted != line.errand.predicted.end()) {
    text += " of ~" + format_duration(predicted->second);
  }
  if (progress.bytes > 0) text += "  " + format_bytes(progress.bytes);
  if (!bracket_.empty()) text += "  bound in " + bracket_;
  if (!progress.preparing && time_limit_) {
    text += "  " + format_duration(std::max(0.0, *time_limit_ - progress.seconds)) + " left";
  }
  return text;
}

void ProgressDisplay::draw() {
  constexpr std::size_t kMostLines = 20;  // What has scrolled away cannot be drawn again.
  if (mode_ != Mode::live || lines_.empty()) return;
  Strings texts;
  for (const auto& [index, line] : lines_) {
    if (texts.size() == kMostLines) break;
    texts.push_back(paint(Tone::faint, printable(text_of(line).substr(0, terminal_width() - 1))));
  }
  const std::string up = lines_shown_ > 1 ? fmt::format("\033[{}A", lines_shown_ - 1) : "";
  say(fmt::format("\r{}{}\033[K", up, join(texts, "\033[K\n")));
  lines_shown_ = texts.size();
}

void ProgressDisplay::finished(const Record& record) {
  const Probe& probe = record.probes.back();
  const bool routine = lines_.extract(probe.index).mapped().errand.routine;
  if (mode_ == Mode::silent) return;
  clear();
  if (!probe.cold.empty()) noted("Going on without --preload: " + probe.cold);
  const Strings usage = format_usage(probe, record.header.budget);
  Strings remarks(usage.begin() + 2, usage.end());
  if (probe.outcome == Outcome::failed) {
    remarks.push_back(failure_text(probe).substr(0, 100));
  } else if (!probe.line.empty()) {
    remarks.push_back(probe.line.substr(0, 200));
  } else if (probe.is_crowded()) {
    remarks.emplace_back("beside others");
  } else if (!routine) {
    remarks.push_back(probe.reason);
  }
  constexpr std::size_t kWidthOfFigures = 50;
  std::string remark = join(remarks, "  ");
  if (mode_ == Mode::live && probe.rule != Rule::lost) {
    remark.resize(std::min(remark.size(), std::max(terminal_width(), 70UL) - kWidthOfFigures));
  }
  const bool needless = probe.rule == Rule::needless;
  Tone tone = is_overrun(probe.outcome) ? Tone::notice : Tone::bad;
  if (probe.outcome == Outcome::ok || needless) tone = needless ? Tone::faint : Tone::good;
  say(fmt::format(
      "{}{:>3}  {:<13} {} {:>9} {:>9}{}\n", label_of(record), probe.index, subject_text(probe),
      paint(tone, fmt::format("{:7}", probe.counts() ? name_of(probe.outcome) : "stopped")),
      usage[0], usage[1], remarks.empty() ? "" : "  " + paint(Tone::faint, printable(remark))));
  draw();
}

}  // namespace howbig
