#include "order/metric_rule.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <ranges>
#include <span>

#include "base/error.hpp"
#include "order/pattern.hpp"
#include "record/resources.hpp"

namespace howbig {
namespace {

// All of a number, however it is written at another size. Where a line has commas that are no part
// of a number, they part its columns.
constexpr const char* kAnyNumber = R"(-?\.?\d+(?:[.,]\d+)*(?:[eE][-+]?\d+)?)";
constexpr const char* kColumnNumber = R"(-?\.?\d+(?:\.\d+)*(?:[eE][-+]?\d+)?)";
constexpr const char* kColour = R"(\x1b\[[\d;]*m)";
constexpr const char* kColourMark = "\x1b";  // For any that stand together, and no letter.

bool has_columns(std::string_view line) {
  static const RE2 kGrouped(R"((^|[^\d,.])\d{1,3}(?:,\d{3})+(?:\.\d+)?($|[^\d,]|,\D))");
  static const RE2 kComma(R"(\d,[-.]?\d)");
  std::string rest(line);
  RE2::GlobalReplace(&rest, kGrouped, R"(\1\2)");
  return RE2::PartialMatch(rest, kComma);
}

// Columns shift as numbers grow, so any blanks will do, and any colours.
std::string loosely(std::string text) {
  static const RE2 kSpecial(R"([\\.+*?()|\[\]{}^$])");
  static const RE2 kBlanks(R"(\s+)");
  const bool parts_numbers = trim(replace_all(text, kColourMark, "")).empty();
  RE2::GlobalReplace(&text, kSpecial, R"(\\\0)");
  RE2::GlobalReplace(&text, kBlanks, parts_numbers ? R"(\\s+)" : R"(\\s*)");
  return replace_all(text, kColourMark, fmt::format("(?:{})*", kColour));
}

// With marks for its colours, and no blanks at its ends.
Strings marked_pieces(std::string_view line) {
  static const RE2 kColours(fmt::format("(?:{})+", kColour));
  Strings pieces = split_at_numbers(trim(line));
  for (std::string& piece : pieces) RE2::GlobalReplace(&piece, kColours, kColourMark);
  return pieces;
}

// The pieces must start with one that is no number.
std::string shape_of(std::span<const std::string> pieces, const char* number) {
  std::string shape;
  for (const auto& [i, piece] : std::views::enumerate(pieces)) {
    shape += i % 2 == 0 ? loosely(piece) : number;
  }
  return shape;
}

// A pattern has it, so that a run which prints another unit has no such number.
std::string word_after(const std::string& text) {
  static const Pattern kWord(R"(^[\s\x1b]*[\pL%]+)");
  return std::string(kWord.first_match(text).value_or(""));
}

std::string name_near(const std::string& before, const std::string& after) {
  static const Pattern kLabel(R"(([A-Za-z][A-Za-z_-]*(?: [A-Za-z]+)?)\W*[:=]\W*$)");
  static const Pattern kWord(R"(([A-Za-z]{3,})\W*$)");
  std::string_view words = kLabel.capture(before);
  const std::string next = word_after(after);
  if (words.empty()) words = kWord.capture(next);
  if (words.empty()) words = kWord.capture(before);
  const std::string name =
      words.empty() ? "value" : replace_all(replace_all(lower(words), " ", "_"), "-", "_");
  return is_metric(name) ? name : "reported_" + name;
}

// From the plainest to that of the whole line.
std::vector<Pattern> patterns_for(std::span<const std::string> before,
                                  std::span<const std::string> after, const char* number) {
  constexpr std::size_t kShortestLabel = 4;
  static const Pattern kLastWords(R"((?:\pL+\PL+){0,2}\pL+\PL*$)");
  const std::string label(kLastWords.first_match(before.back()).value_or(""));
  const std::string unit = word_after(after.front());
  const std::string start = R"(^\s*)" + shape_of(before, number);
  std::vector<Pattern> patterns;
  const auto add = [&](const std::string& left, const std::string& right) {
    patterns.emplace_back(fmt::format("{}({}){}", left, number, right));
  };
  if (label.size() + unit.size() >= kShortestLabel) {
    if (before.size() > 1) add(loosely(label), loosely(unit));
    add(start, loosely(unit));
  }
  add(start, shape_of(after, number) + R"(\s*$)");
  return patterns;
}

}  // namespace

std::string without_colours(std::string text) {
  static const RE2 kOne(kColour);
  RE2::GlobalReplace(&text, kOne, "");
  return text;
}

// Digits within a word, as in sha256, are no number. Right after one, a dash is no sign.
Strings split_at_numbers(std::string_view line) {
  static const RE2 kJoint(R"((-|\pL+))");
  const auto expression = [](const char* number) {
    return fmt::format(R"((.*?)(?:({}|[\pL_][\pL\w]*|\.\.+)|({})))", kColour, number);
  };
  static const RE2 kNext(expression(kAnyNumber));
  static const RE2 kNextColumn(expression(kColumnNumber));
  const RE2& next = has_columns(line) ? kNextColumn : kNext;
  Strings pieces{""};
  re2::StringPiece rest(line.data(), line.size());
  for (std::string before, word, number; RE2::Consume(&rest, next, &before, &word, &number);) {
    pieces.back().append(before).append(word);
    if (number.empty()) continue;
    pieces.insert(pieces.end(), {number, ""});
    RE2::Consume(&rest, kJoint, &pieces.back());
  }
  pieces.back().append(rest.data(), rest.size());
  return pieces;
}

MetricRule metric_rule(const Strings& lines, std::size_t line, std::size_t piece) {
  const std::string text = line < lines.size() ? lines[line] : "";
  const Strings pieces = marked_pieces(text);
  if (piece % 2 == 0 || piece >= pieces.size()) refuse("that is no number");
  const std::size_t offset =
      join(split_at_numbers(text) | std::views::take(piece) | std::ranges::to<Strings>(), "")
          .size();
  const char* number = has_columns(text) ? kColumnNumber : kAnyNumber;
  const std::string shape = shape_of(pieces, number);
  if (std::ranges::count(pieces[piece], ',') == 1) {
    refuse("{} may be one number or two; try a size that tells, or write a metric of your own",
           pieces[piece]);
  }
  const auto joins = [&](std::size_t gap) {
    return gap > 0 && gap + 1 < pieces.size() && pieces[gap].size() == 1 &&
           std::string_view(":hm").contains(pieces[gap]);
  };
  if (joins(piece - 1) || joins(piece + 1)) {
    refuse("this is only a part of a time; howbig measures the time itself");
  }
  for (const Pattern& pattern :
       patterns_for(std::span(pieces).first(piece), std::span(pieces).subspan(piece + 1), number)) {
    auto matched = lines | std::views::filter(
                               [&](const std::string& other) { return pattern.matches(other); });
    const auto is_alike = [&](const std::string& other) {
      return shape_of(marked_pieces(other), number) == shape;
    };
    if (pattern.capture(text).data() == text.data() + offset &&
        std::ranges::all_of(matched, is_alike)) {
      return {name_near(pieces[piece - 1], pieces[piece + 1]), pattern.expression(),
              std::string(pattern.capture(matched.back()))};
    }
  }
  refuse("no simple pattern tells this line from the others; write a metric of your own");
}

}  // namespace howbig
