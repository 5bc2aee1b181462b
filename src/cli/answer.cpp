#include "cli/answer.hpp"

#include <fmt/format.h>

#include "cli/progress.hpp"
#include "order/units.hpp"
#include "record/codec.hpp"

namespace howbig {
namespace {

std::string headline(const Result& result) {
  const std::string& status = result.status;
  if (status == "found") return fmt::format("The largest size that fits is {}", *result.largest);
  if (status == "max") return fmt::format("The largest allowed size, {}, fits", *result.largest);
  if (status == "none") return "No size fits: the smallest is over budget";
  if (status == "failed") {
    return fmt::format("The target breaks at size {}, before the budget: {}", *result.failed_at,
                       result.reason);
  }
  if (status == "estimated") {
    return fmt::format("The bound is about {} (90% interval: {} to {}), without proof",
                       *result.estimate, *result.low, *result.high);
  }
  if (status == "searching" && result.next) return fmt::format("Run size {} next", *result.next);
  if (status == "done") return "Every instance is measured";
  return (status == "running" ? "Running: " : "Unfinished: ") + result.reason;
}

std::string cause(const Record& record, const Result& result) {
  if (const auto limit = record.header.budget.find(result.limited_by);
      limit != record.header.budget.end()) {
    return fmt::format("{} ({})", limit->first, format_amount(limit->first, limit->second));
  }
  const Probe* over = record.probe_at(result.over, false);
  const std::string name = result.limited_by == "program_limit"
                               ? "the program's own limit"
                               : replace_all(result.limited_by, "_", " ");
  return over != nullptr && !over->line.empty() ? name + ": " + over->line : name;
}

std::string last_output(const Record& record, const Probe& probe) {
  constexpr std::size_t kLines = 6;
  std::string text;
  for (const char* stream : {"stdout", "stderr"}) {
    const std::string kept = record.kept_output(probe, stream).value_or("");
    const auto lines = split(kept, "\n");
    if (!lines.empty()) text += fmt::format("  last of its {}:\n", stream);
    for (std::size_t i = lines.size() - std::min(kLines, lines.size()); i < lines.size(); ++i) {
      text += "  | " + printable(lines[i].substr(0, 300)) + "\n";
    }
  }
  return text;
}

}  // namespace

std::string summary_text(const Record& record, const Result& result, Stream stream) {
  std::vector<Strings> rows;
  const auto add_probe = [&](const char* label, std::optional<Size> n, bool passed) {
    const Probe* probe = record.probe_at(n, passed);
    if (probe == nullptr) return;
    Strings usage = format_usage(*probe, record.header.budget);
    std::erase(usage, "");
    rows.push_back({label, fmt::format("n={}", *n),
                    (passed ? "" : name_of(probe->outcome) + (usage.empty() ? "" : " at ")) +
                        join(usage, ", ")});
  };
  add_probe("fits", result.largest, true);
  add_probe("over", result.over, false);
  if (!result.limited_by.empty()) rows.push_back({"limited by", cause(record, result)});
  Strings laws;
  for (const auto& [resource, growth] : result.growth) {
    laws.insert(resource == "time" ? laws.begin() : laws.end(),
                fmt::format("{} {}", resource, growth.formula()));
  }
  if (!laws.empty()) rows.push_back({"growth", join(laws, ", ")});
  if (result.probes > 0) {
    rows.push_back({"spent", format_duration(result.spent_seconds) + " in " +
                                 counted(record.probes.size(), "probe")});
  }
  if (!record.folder.empty()) rows.push_back({"record", record.folder.string()});

  std::string text =
      paint(Tone::strong, printable(headline(result)), stream) + "\n" + columns(rows);
  const Probe* failure = record.probe_at(result.failed_at, false);
  return failure != nullptr && !record.folder.empty() ? text + last_output(record, *failure) : text;
}

void say_summary(const Arguments& arguments, const Record& record, const Result& result) {
  if (!arguments.quiet()) {
    say((record.folder.empty() ? "" : "\n") + summary_text(record, result, Stream::err));
  } else if (result.exit_status() > 1) {
    complain(headline(result));
  }
  warn(result.warnings);
}

int answer(const Arguments& arguments, const Record& record, const Result& result) {
  say_summary(arguments, record, result);
  if (arguments.json()) {
    print(dump(result_object(result, record.folder)) + "\n");
  } else if (result.exit_status() == 0) {
    const auto size =
        result.next ? result.next : (result.estimate ? result.estimate : result.largest);
    if (size) print(fmt::format("{}\n", *size));
  }
  return result.exit_status();
}

}  // namespace howbig
