#include "cli/progress.hpp"

#include "cli/terminal.hpp"
#include "order/secrets.hpp"
#include "order/spelling.hpp"
#include "report/summary.hpp"

namespace howbig {
namespace {

std::string label_of(const Record& record) {
  const Header& header = record.header;
  return header.tool.empty() ? "" : printable(fmt::format("{} {} ", header.model, header.tool));
}

}  // namespace

std::string format_bracket(std::optional<Size> largest, std::optional<Size> over) {
  if (!largest && !over) return {};
  return (largest ? std::to_string(*largest) : "") + ".." + (over ? std::to_string(*over) : "");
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
  if (mode_ != Mode::silent) say(printable(text) + "\n");
}

void ProgressDisplay::warned(const std::string& text) { warn({text}); }

void ProgressDisplay::clear() {
  if (std::exchange(line_shown_, false)) say("\r\033[K");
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

void ProgressDisplay::starting(const Record& record, const Decision& decision) {
  decision_ = decision;
  label_ = fmt::format("{}{:>3}  n={}", label_of(record), record.probes.size() + 1, *decision.next);
  const auto limit = record.header.budget.find(resource::kTime);
  time_limit_ = limit != record.header.budget.end() ? std::optional(limit->second) : std::nullopt;
  progressed({});
}

void ProgressDisplay::progressed(const Progress& progress) {
  if (mode_ != Mode::live) return;
  std::string line = fmt::format("{}  {}{}", label_, progress.preparing ? "preparing " : "",
                                 format_duration(progress.seconds));
  const auto predicted = decision_.predicted.find(resource::kTime);
  if (!progress.preparing && predicted != decision_.predicted.end()) {
    line += " of ~" + format_duration(predicted->second);
  }
  if (progress.bytes > 0) line += "  " + format_bytes(progress.bytes);
  if (decision_.largest || decision_.over) {
    line += "  bound in " + format_bracket(decision_.largest, decision_.over);
  }
  if (!progress.preparing && time_limit_) {
    line += "  " + format_duration(std::max(0.0, *time_limit_ - progress.seconds)) + " left";
  }
  say("\r" + paint(Tone::faint, printable(line.substr(0, terminal_width() - 1))) + "\033[K");
  line_shown_ = true;
}

void ProgressDisplay::finished(const Record& record) {
  if (mode_ == Mode::silent) return;
  clear();
  const Probe& probe = record.probes.back();
  const Strings usage = format_usage(probe, record.header.budget);
  Strings remarks(usage.begin() + 2, usage.end());
  if (probe.outcome == Outcome::failed) {
    remarks.push_back(failure_text(probe).substr(0, 100));
  } else if (!probe.line.empty()) {
    remarks.push_back(probe.line.substr(0, 100));
  } else if (!decision_.routine) {
    remarks.push_back(probe.reason);
  }
  constexpr std::size_t kWidthOfFigures = 50;
  std::string remark = join(remarks, "  ");
  if (mode_ == Mode::live) {
    remark.resize(std::min(remark.size(), std::max(terminal_width(), 70UL) - kWidthOfFigures));
  }
  const Tone tone = probe.outcome == Outcome::ok
                        ? Tone::good
                        : (is_overrun(probe.outcome) ? Tone::notice : Tone::bad);
  say(fmt::format("{}{:>3}  n={:<11} {} {:>9} {:>9}{}\n", label_of(record), probe.index, probe.n,
                  paint(tone, fmt::format("{:7}", name_of(probe.outcome))), usage[0], usage[1],
                  remarks.empty() ? "" : "  " + paint(Tone::faint, printable(remark))));
}

}  // namespace howbig
