#include "cli/search_view.hpp"

#include <algorithm>

#include "cli/progress.hpp"
#include "environment/facts.hpp"
#include "order/spelling.hpp"
#include "report/summary.hpp"

namespace howbig {
namespace {

struct Headline {
  const Result& result;

  std::string operator()(const verdict::Found&) const {
    return fmt::format("The largest size that fits is {}", *result.largest);
  }
  std::string operator()(const verdict::Max&) const {
    return fmt::format("The largest allowed size, {}, fits", *result.largest);
  }
  std::string operator()(const verdict::None&) const {
    return "No size fits: the smallest is over budget";
  }
  std::string operator()(const verdict::Failed& failed) const {
    return fmt::format("The target breaks at size {}, before the budget: {}", failed.at,
                       failed.reason);
  }
  std::string operator()(const verdict::Estimated& estimated) const {
    const auto& [estimate, low, high] = estimated.interval;
    if (result.chance) {
      return fmt::format(
          "A run fits with a chance of {:g}% up to about size {} (90% interval: {} to {})",
          100 * *result.chance, estimate, low, high);
    }
    return fmt::format("The bound is about {} (90% interval: {} to {}), without proof", estimate,
                       low, high);
  }
  std::string operator()(const verdict::Searching& searching) const {
    if (searching.run.size() > 1) {
      return fmt::format("Run sizes {} now", fmt::join(searching.run, ", "));
    }
    return searching.next ? fmt::format("Run size {} next", *searching.next) : "Unfinished";
  }
  std::string operator()(const verdict::Done&) const { return "Every instance is measured"; }
  std::string operator()(const verdict::Running& running) const {
    return "Running: " + running.reason;
  }
  std::string operator()(const verdict::Unfinished& unfinished) const {
    return "Unfinished: " + unfinished.reason;
  }
};

std::string headline(const Result& result) { return std::visit(Headline{result}, result.verdict); }

std::string cause(const Record& record, const Result& result) {
  if (const auto limit = record.header.budget.find(result.limited_by);
      limit != record.header.budget.end()) {
    return fmt::format("{} ({})", limit->first, format_amount(limit->first, limit->second));
  }
  const Probe* over = record.probe_at(result.over, false);
  const std::string name = result.limited_by == resource::kProgramLimit
                               ? "the program's own limit"
                               : replace_all(result.limited_by, "_", " ");
  return over != nullptr && !over->line.empty() ? name + ": " + over->line : name;
}

std::string last_output(const Record& record, const Probe& probe) {
  constexpr std::size_t kLines = 6;
  std::string text;
  for (const char* stream : kStreams) {
    const std::string kept = record.kept_output(probe, stream).value_or("");
    const auto lines = split(kept, "\n");
    if (!lines.empty()) text += fmt::format("  last of its {}:\n", stream);
    for (std::size_t i = lines.size() - std::min(kLines, lines.size()); i < lines.size(); ++i) {
      text += "  | " + printable(lines[i].substr(0, 300)) + "\n";
    }
  }
  return text;
}

std::string summary_text(const Answer& answer, Stream stream) {
  const Record& record = answer.record;
  const Result& result = answer.result;
  std::vector<Strings> rows;
  const auto add_probe = [&](const char* label, std::optional<Size> n, bool passed) {
    const Probe* probe = record.probe_at(n, passed);
    if (probe == nullptr) return;
    Strings usage = format_usage(*probe, record.header.budget);
    std::erase(usage, "");
    rows.push_back({label, subject_text(*probe),
                    (passed ? "" : name_of(probe->outcome) + (usage.empty() ? "" : " at ")) +
                        join(usage, ", ")});
  };
  if (!result.largest && !result.computed.empty()) {
    rows.push_back({"there", with_values("", {result.computed.begin(), result.computed.end()})});
  }
  add_probe("fits", result.largest, true);
  add_probe("over", result.over, false);
  if (!result.limited_by.empty()) rows.push_back({"limited by", cause(record, result)});
  if (const auto* estimated = result.as<verdict::Estimated>();
      estimated != nullptr && !estimated->reason.empty()) {
    rows.push_back(
        {"cut short", estimated->reason + "; resume with a higher one to narrow the interval"});
  }
  if (const auto share = share_of_machine(record); !share.empty()) {
    rows.push_back({"each had", share});
  }
  Strings laws;
  for (const auto& [resource, growth] : result.growth) {
    laws.insert(resource == resource::kTime ? laws.begin() : laws.end(),
                fmt::format("{} {}", resource, with_margin(growth.formula(), growth.margin())));
  }
  if (!laws.empty()) rows.push_back({"growth", join(laws, ", ")});
  if (result.probes > 0) {
    rows.push_back({"spent", format_duration(result.spent_seconds) + " in " +
                                 counted(record.probes.size(), "probe")});
  }
  if (const auto start_up = avoidable_start_up(record)) {
    rows.push_back(
        {"start-up",
         fmt::format("{} of each probe; if that is imports, --preload MODULES pays for them once",
                     format_duration(*start_up))});
  }
  if (!record.folder.empty()) rows.push_back({"record", record.folder.string()});

  const std::string text =
      paint(Tone::strong, printable(headline(result)), stream) + "\n" + columns(rows);
  const auto* failed = result.as<verdict::Failed>();
  const Probe* failure = failed != nullptr ? record.probe_at(failed->at, false) : nullptr;
  return failure != nullptr ? text + last_output(record, *failure) : text;
}

}  // namespace

Exit exit_for(const Result& result) {
  if (result.is<verdict::None>()) return kNoneOrDifferent;
  if (result.is<verdict::Failed>()) return kBroken;
  return result.is<verdict::Unfinished>() ? kUnfinished : kAnswered;
}

void say_summary(const Answer& answer, const Display& display) {
  if (!display.quiet) {
    say((answer.record.folder.empty() ? "" : "\n") + summary_text(answer, Stream::err));
  } else if (exit_for(answer.result) > kNoneOrDifferent) {
    complain(headline(answer.result));
  }
  warn(answer.result.warnings);
}

Exit show(const Answer& answer, const Display& display) {
  const auto& [record, result] = answer;
  say_summary(answer, display);
  const auto* searching = result.as<verdict::Searching>();
  const auto size = searching != nullptr ? searching->next : result.bound();
  if (display.json) {
    print_json(result_object(result, record.folder));
  } else if (searching != nullptr && !searching->run.empty()) {
    print(fmt::format("{}\n", fmt::join(searching->run, "\n")));
  } else if (size && exit_for(result) == kAnswered) {
    print(fmt::format("{}\n", *size));
  }
  return exit_for(result);
}

Exit show(const std::vector<SeriesAnswer>& answers, const Display& display) {
  if (answers.size() == 1) return show(answers.front(), display);
  Json results = Json::array();
  std::string lines;
  Exit status = kAnswered;
  for (const SeriesAnswer& series : answers) {
    const Result& result = series.result;
    status = std::max(status, exit_for(result));
    if (!display.quiet || exit_for(result) > kNoneOrDifferent || !result.warnings.empty()) {
      say(printable(series.name) + ":\n");
    }
    say_summary(series, display);
    Json& entry = results.emplace_back(Json{{"values", Json::object()}});
    for (const auto& [title, value] : series.values) {
      entry["values"][title] = value;
      lines += printable(value) + "\t";
    }
    entry.update(result_object(result, {}));
    lines += (result.interval() ? std::to_string(*result.bound()) : result.status()) + "\n";
  }
  display.json ? print_json({{"series", results}}) : print(lines);
  return status;
}

void show_status(const Answer& answer, const Display& display) {
  const auto& [record, result] = answer;
  if (display.json) {
    Json json = result_object(result, record.folder);
    if (!record.in_flight.empty()) {
      json["n"] = record.in_flight.back().n;
      json["in_flight"] = in_flight_json(record);
    }
    print_json(json);
    return;
  }
  print(fmt::format("{} within {}\n{}", printable(format_command(record.header.request.command)),
                    printable(format_budget(record.header.budget)),
                    summary_text(answer, Stream::out)));
  warn(result.warnings);
}

Exit show(const Preview& preview, const fs::path& out, const Display& display) {
  const auto& [order, first, snapshot] = preview;
  const Bindings bindings =
      order.bind({first, order.is_random ? order.fresh_seed(first, 1) : ""}, "{dir}");
  const Strings command = order.command(bindings);
  warn(snapshot.warnings);
  if (display.json) {
    print_json({{"budget", order.problem.budget},
                {"next", first},
                {"command", command},
                {"environment", encode(snapshot)}});
    return kAnswered;
  }
  const Sizes& sizes = order.problem.sizes;
  std::vector<Strings> rows{
      {"budget", format_budget(order.problem.budget)},
      {"sizes", fmt::format("{}, {}, ... {}", sizes.first(), sizes.after(sizes.first()),
                            sizes.capped() ? std::to_string(sizes.last()) : "")},
      {"first run", format_command(command)},
      {"in", order.cwd == "." ? order.request.directory : bindings.fill(order.cwd)},
      {"machine", order.workers.slurm ? "the nodes that Slurm grants" : hardware_summary(snapshot)},
      {"record", out.empty() ? "a new folder under howbig-runs/" : out.string()}};
  if (order.prepare) rows.insert(rows.begin() + 2, {"prepare", bindings.fill(*order.prepare)});
  print("Nothing was run. This is what would be:\n" + columns(rows));
  return kAnswered;
}

Exit show(const ProbeInFull& full, const Display& display) {
  Json json = encode(full.probe);
  json.erase("type");
  std::vector<Strings> rows;
  for (const auto& [key, value] : json.items()) {
    if (!value.empty()) {
      rows.push_back({key, value.is_string() ? value.get<std::string>() : dump(value)});
    }
  }
  std::string text = columns(rows, "");
  for (const auto& [stream, kept] : full.output) {
    json[stream] = kept;
    text += fmt::format("\n{}\n{}\n", paint(Tone::strong, stream, Stream::out),
                        trim(printable(kept, true)));
  }
  display.json ? print_json(json) : print(text);
  return kAnswered;
}

Exit show(const Snapshot& snapshot, const Display& display) {
  warn(snapshot.warnings);
  std::vector<Strings> rows;
  for (const auto& [name, fact] : snapshot.facts) {
    rows.push_back(
        {name, fact.source,
         to_text(fact.value) + (fact.declared ? " (declared: " + *fact.declared + ")" : "")});
  }
  display.json ? print_json(encode(snapshot)) : print(columns(rows, ""));
  return kAnswered;
}

}  // namespace howbig
