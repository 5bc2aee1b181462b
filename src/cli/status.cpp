#include <algorithm>

#include "base/error.hpp"
#include "cli/answer.hpp"
#include "cli/study_view.hpp"
#include "order/problem.hpp"
#include "order/secrets.hpp"
#include "order/units.hpp"
#include "record/codec.hpp"
#include "report/summary.hpp"

namespace howbig {
namespace {

void show_probe(const Record& record, Size index, bool as_json) {
  if (index < 1 || index > std::ssize(record.probes)) {
    refuse("there is no probe {}; the record has {}, numbered from 1", index, record.probes.size());
  }
  const Probe& probe = record.probes[static_cast<std::size_t>(index - 1)];
  Json json = encode(probe);
  json.erase("type");
  std::vector<Strings> rows;
  for (const auto& [key, value] : json.items()) {
    if (!value.empty()) {
      rows.push_back({key, value.is_string() ? value.get<std::string>() : dump(value)});
    }
  }
  std::string text = columns(rows, "");
  for (const char* stream : {"stdout", "stderr"}) {
    const auto kept = record.kept_output(probe, stream);
    if (!kept) continue;
    json[stream] = *kept;
    text += fmt::format("\n{}\n{}\n", paint(Tone::strong, stream, Stream::out),
                        trim(printable(*kept, true)));
  }
  print(as_json ? dump(json) + "\n" : text);
}

Result current_result(const Record& record) {
  Result result = standing(record);
  if (record.result) return result;
  const bool live = is_being_written(record.folder);
  if (!live && result.status != "searching") return result;
  result.status = live ? "running" : "unfinished";
  result.next.reset();
  result.reason = fmt::format("{}; to go on: howbig resume {}",
                              lost_probe_text(record).value_or("it was stopped"),
                              shell_quote(record.folder.native()));
  if (live) {
    const auto& started = record.started;
    result.reason = started ? fmt::format("size {} on {}, since {}", started->n, started->host,
                                          started->started_at)
                            : "starting";
  }
  return result;
}

int status(const Arguments& arguments) {
  arguments.expect_operands({"the record's folder"});
  const fs::path folder = arguments.operands.front();
  const auto index = parse_option(arguments.settings, "probe", parse_size);
  if (const auto plan = index ? std::nullopt : read_study(folder)) {
    const bool agrees =
        std::ranges::any_of(plan->cells, [](const Cell& cell) { return !cell.agree.empty(); });
    const Collection parts = read_cells(folder, *plan, agrees ? Depth::whole : Depth::ends);
    const Agreement agreement = check_agreement(parts);
    print(arguments.json() ? study_json(parts, folder, agreement)
                           : study_text(parts, folder, agreement));
    if (!arguments.json()) warn(study_warnings(parts, agreement));
    return 0;
  }
  const Record record = require_record(folder);
  if (index) {
    show_probe(record, *index, arguments.json());
    return 0;
  }
  const Result result = current_result(record);
  if (arguments.json()) {
    Json json = result_object(result, folder);
    if (record.started && (result.status == "running" || record.attempts > 0))
      json["n"] = record.started->n;
    print(dump(json) + "\n");
    return 0;
  }
  print(fmt::format(
      "{} within {}\n{}", printable(format_command(conceal(record.header.request).command)),
      printable(format_budget(record.header.budget)), summary_text(record, result, Stream::out)));
  warn(result.warnings);
  return 0;
}

}  // namespace

Command status_command() {
  return {"status",
          "show how a search or a study stands, live or finished",
          {"DIR [OPTIONS]"},
          {"howbig status night", "howbig status night --probe 7"},
          options_for({}, {{"output", "probe", "K", "show one probe in full, with its output"}}),
          status};
}

}  // namespace howbig
