#include "cli/comparison_view.hpp"

#include <algorithm>

#include "report/comparison_words.hpp"

namespace howbig {
namespace {

std::string pair_text(const PairComparison& pair) {
  return (pair.name.empty() ? "" : paint(Tone::strong, printable(pair.name), Stream::out) + "\n") +
         columns(comparison_rows(pair));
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
    Json change{{"fact", name}, {"counts", std::ranges::contains(pair.incomparable, name)}};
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
  print(text + paint(holds ? Tone::good : Tone::bad, conclusion_of(pairs), Stream::out) + "\n");
  return holds ? kAnswered : kNoneOrDifferent;
}

}  // namespace howbig
