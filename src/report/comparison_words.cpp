#include "report/comparison_words.hpp"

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

void add_lines(std::vector<Strings>& rows, std::string label, const Strings& lines,
               std::size_t most) {
  for (std::size_t i = 0; i < std::min(lines.size(), most); ++i) {
    rows.push_back({std::exchange(label, ""), lines[i]});
  }
  if (lines.size() > most) {
    rows.push_back(
        {"", fmt::format("and {} more (see howbig compare --json)", lines.size() - most)});
  }
}

}  // namespace

std::vector<Strings> comparison_rows(const PairComparison& pair) {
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
  const auto is_done = [](const std::optional<Result>& side) {
    return side && side->is<verdict::Done>();
  };
  // Instances have no bound.
  if (!pair.scores && is_done(pair.before) && is_done(pair.after)) rows.clear();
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
  std::ranges::reverse(timings);  // The largest sizes say most.
  Strings facts;
  for (const FactChange& change : pair.fact_changes) facts.push_back(describe(change));
  add_lines(rows, "different", differences, 8);
  add_lines(rows, "timings", timings, 4);
  if (pair.before) add_lines(rows, "caveat before", pair.before->warnings, 4);
  if (pair.after) add_lines(rows, "caveat after", pair.after->warnings, 4);
  add_lines(rows, "order", pair.order_changes, pair.order_changes.size());
  add_lines(rows, "environment", facts, facts.size());
  if (!pair.incomparable.empty()) {
    rows.push_back({"note", "bounds and timings are not comparable, because of " +
                                join(pair.incomparable, ", ")});
  }
  return rows;
}

std::string conclusion_of(const std::vector<PairComparison>& pairs) {
  if (!std::ranges::all_of(pairs, &PairComparison::holds)) return "The results do not hold.";
  return std::ranges::any_of(pairs, &PairComparison::common_sizes)
             ? "The checksums agree."
             : "There were no results to check.";
}

}  // namespace howbig
