#include "cli/comparison_view.hpp"

#include <algorithm>

namespace howbig {
namespace {

std::string bound_text(const std::optional<Result>& result) {
  if (!result) return "(not run)";
  if (const auto interval = result->interval(); interval && result->chance) {
    return fmt::format("about {} ({} to {})", interval->estimate, interval->low, interval->high);
  }
  if (result->interval()) return fmt::format("about {}", *result->bound());
  if (!result->largest) return result->status();
  return result->is<verdict::Found>() ? std::to_string(*result->largest)
                                      : fmt::format("{} ({})", *result->largest, result->status());
}

void add_section(std::vector<Strings>& rows, std::string label, const Strings& lines,
                 std::size_t most) {
  for (std::size_t i = 0; i < std::min(lines.size(), most); ++i) {
    rows.push_back({std::exchange(label, ""), lines[i]});
  }
  if (lines.size() > most) {
    rows.push_back({"", fmt::format("and {} more (see --json)", lines.size() - most)});
  }
}

std::string pair_text(const PairComparison& pair) {
  std::string bound = bound_text(pair.before) + " -> " + bound_text(pair.after);
  if (pair.before && pair.after && pair.before->largest > 0 && pair.after->largest) {
    bound += fmt::format(" ({:+.1f}%)", 100 * (static_cast<double>(*pair.after->largest) /
                                                   static_cast<double>(*pair.before->largest) -
                                               1));
  }
  if (pair.before && pair.after && pair.before->is<verdict::Estimated>() &&
      pair.after->is<verdict::Estimated>() &&
      pair.before->interval()->overlaps(*pair.after->interval())) {
    bound += ", which cannot be told apart";
  }
  if (pair.scores) {
    const auto& [before, after] = *pair.scores;
    bound = fmt::format("{} -> {} of {}", before.solved, after.solved, before.files);
    if (before.par2 && after.par2) {
      bound += fmt::format(", PAR-2 {} -> {}", format_duration(*before.par2),
                           format_duration(*after.par2));
    }
  }
  std::vector<Strings> rows{
      {pair.scores ? "solved" : "bound",
       bound + (pair.shrank
                    ? fmt::format(": it shrank by more than --allow {:g}%", 100 * *pair.allowed)
                    : "")}};
  if (!pair.equal.empty()) {
    rows.push_back({"equal", fmt::format("{} (at {})", join(pair.equal, ", "),
                                         counted(static_cast<std::size_t>(pair.common_sizes),
                                                 "common size"))});
  }
  if (pair.common_sizes == 0) {
    rows.push_back({"results", "no size passed in both, so no checksum could be compared"});
  }
  if (!pair.unchecked.empty()) {
    rows.push_back({"not checked", join(pair.unchecked, ", ") + ": reported at no common size"});
  }
  Strings differences;
  for (const bool counting : {true, false}) {
    for (const auto& [subject, text, counts] : pair.differences) {
      if (counts == counting) differences.push_back(fmt::format("{}: {}", subject.text(), text));
    }
  }
  Strings timings;
  for (const auto& [subject, measure, before, after] : pair.timings) {
    timings.push_back(fmt::format("{}: {} {} -> {} (x{:.2f})", subject.text(), measure,
                                  format_amount(measure, before), format_amount(measure, after),
                                  after / before));
  }
  std::reverse(timings.begin(), timings.end());  // The largest sizes say most.
  Strings facts;
  for (const FactChange& change : pair.fact_changes) facts.push_back(describe(change));
  add_section(rows, "different", differences, 8);
  add_section(rows, "timings", timings, 4);
  if (pair.before) add_section(rows, "caveat before", pair.before->warnings, 4);
  if (pair.after) add_section(rows, "caveat after", pair.after->warnings, 4);
  add_section(rows, "order", pair.order_changes, pair.order_changes.size());
  add_section(rows, "environment", facts, facts.size());
  if (!pair.incomparable.empty()) {
    rows.push_back({"note", "bounds and timings are not comparable, because of " +
                                join(pair.incomparable, ", ")});
  }
  return (pair.name.empty() ? "" : paint(Tone::strong, printable(pair.name), Stream::out) + "\n") +
         columns(rows);
}

Json subject_json(const Subject& subject) {
  Json json{{"n", subject.n}};
  FieldWriter write{json};
  write("seed", subject.seed);
  write("file", subject.file);
  return json;
}

Json pair_json(const PairComparison& pair) {
  Json json{{"holds", pair.holds()},      {"comparable", pair.incomparable.empty()},
            {"shrank", pair.shrank},      {"common_sizes", pair.common_sizes},
            {"equal", pair.equal},        {"order", pair.order_changes},
            {"unchecked", pair.unchecked}};
  if (pair.scores) {
    json["solved"] = {{"before", pair.scores->front().solved},
                      {"after", pair.scores->back().solved}};
  }
  if (!pair.name.empty()) json["name"] = pair.name;
  if (pair.before) json["before"] = result_object(*pair.before, {});
  if (pair.after) json["after"] = result_object(*pair.after, {});
  json["differences"] = json["timings"] = json["environment"] = Json::array();
  for (const auto& [subject, text, counts] : pair.differences) {
    json["differences"]
        .emplace_back(subject_json(subject))
        .update({{"what", text}, {"counts", counts}});
  }
  for (const auto& [subject, measure, before, after] : pair.timings) {
    json["timings"]
        .emplace_back(subject_json(subject))
        .update({{"measure", measure},
                 {"before", before},
                 {"after", after},
                 {"ratio", after / before}});
  }
  for (const auto& [name, before, after] : pair.fact_changes) {
    Json change{
        {"fact", name},
        {"counts", std::count(pair.incomparable.begin(), pair.incomparable.end(), name) > 0}};
    FieldWriter write{change};
    write("before", before);
    write("after", after);
    json["environment"].push_back(std::move(change));
  }
  return json;
}

}  // namespace

Exit show(const Comparison& comparison, const Display& display) {
  const auto& [before, after, pairs] = comparison;
  const bool holds = comparison.holds();
  if (display.json) {
    // A single search reads like the result of `run`, with the comparison beside it.
    const bool single = pairs.size() == 1 && pairs.front().name.empty();
    Json json = single ? result_object(*pairs.front().after, after)
                       : Json{{"holds", holds}, {"jobs", Json::array()}};
    for (const PairComparison& pair : pairs) {
      single ? json.update(pair_json(pair)) : json["jobs"].push_back(pair_json(pair));
    }
    print_json(json);
    return holds ? kAnswered : kNoneOrDifferent;
  }
  std::string text = printable(before.string() + " -> " + after.string()) + "\n";
  for (const PairComparison& pair : pairs) text += pair_text(pair);
  const bool checked = std::any_of(
      pairs.begin(), pairs.end(), [](const PairComparison& pair) { return pair.common_sizes > 0; });
  const char* agreed = checked ? "The checksums agree." : "There were no results to check.";
  print(text +
        paint(holds ? Tone::good : Tone::bad, holds ? agreed : "The results do not hold.",
              Stream::out) +
        "\n");
  return holds ? kAnswered : kNoneOrDifferent;
}

}  // namespace howbig
