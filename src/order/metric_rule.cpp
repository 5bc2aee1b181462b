#include "order/metric_rule.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <span>

#include "base/error.hpp"
#include "order/pattern.hpp"
#include "record/resources.hpp"

namespace howbig {
namespace {

// All of a number, however it is written at another size.
constexpr const char* kAnyNumber = R"(-?\d+(?:[.,]\d+)*(?:[eE][-+]?\d+)?)";

constexpr const char* kColour = R"(\x1b\[[\d;]*m)";

// Columns shift as numbers grow, so any blanks will do, and any colours.
std::string loosely(std::string text) {
  static const RE2 kColours(fmt::format("(?:{})+", kColour));
  static const RE2 kSpecial(R"([\\.+*?()|\[\]{}^$])");
  static const RE2 kBlanks(R"(\s+)");
  RE2::GlobalReplace(&text, kColours, "\x1b");
  RE2::GlobalReplace(&text, kSpecial, R"(\\\0)");
  RE2::GlobalReplace(&text, kBlanks, R"(\\s*)");
  return replace_all(text, "\x1b", fmt::format("(?:{})*", kColour));
}

// The pieces must start with one that is no number.
std::string shape_of(std::span<const std::string> pieces) {
  std::string shape;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    shape += i % 2 == 0 ? loosely(pieces[i]) : kAnyNumber;
  }
  return shape;
}

// With a word after it, so that a run which prints another unit has no such number.
std::string word_after(const std::string& text) {
  static const Pattern kWord(fmt::format(R"(^(?:\s|{})*[\pL%]+)", kColour));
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

}  // namespace

std::string without_colours(std::string text) {
  static const RE2 kOne(kColour);
  RE2::GlobalReplace(&text, kOne, "");
  return text;
}

// Digits within a word, as in sha256, are none.
Strings split_at_numbers(std::string_view line) {
  static const RE2 kNumber(
      fmt::format(R"((.*?)(?:({}|[\pL_][\pL\w]*)|({})))", kColour, kAnyNumber));
  Strings pieces{""};
  re2::StringPiece rest(line.data(), line.size());
  for (std::string before, word, number; RE2::Consume(&rest, kNumber, &before, &word, &number);) {
    pieces.back() += before + word;
    if (!number.empty()) pieces.insert(pieces.end(), {number, ""});
  }
  pieces.back().append(rest.data(), rest.size());
  return pieces;
}

MetricRule metric_rule(const Strings& lines, std::size_t line, std::size_t piece) {
  const Strings pieces = split_at_numbers(line < lines.size() ? lines[line] : "");
  if (piece % 2 == 0 || piece >= pieces.size()) refuse("that is no number");
  const auto before = std::span(pieces).first(piece);
  const auto after = std::span(pieces).subspan(piece + 1);
  const char* start = lines[line].data() + join({before.begin(), before.end()}, "").size();
  const auto is_exact = [&, shape = shape_of(pieces)](const Pattern& pattern) {
    return pattern.capture(lines[line]).data() == start &&
           std::ranges::all_of(lines, [&](const std::string& other) {
             return !pattern.matches(other) || shape_of(split_at_numbers(other)) == shape;
           });
  };
  static const Pattern kLastWords(R"((?:\pL+\PL+){0,2}\pL+\PL*$)");
  const std::string label =
      loosely(std::string(kLastWords.first_match(before.back()).value_or("")));
  const std::string unit = loosely(word_after(after.front()));
  const auto around = [](const std::string& left, const std::string& right) {
    return Pattern(fmt::format("{}({}){}", left, kAnyNumber, right));
  };
  Pattern pattern = around(label, unit);
  if (label.size() + unit.size() < 4 || !is_exact(pattern))
    pattern = around("^\\s*" + shape_of(before), unit);
  if (!is_exact(pattern) || (before.size() == 1 && label.empty() && unit.empty())) {
    pattern = around("^\\s*" + shape_of(before), shape_of(after) + "$");
  }
  const auto last = std::find_if(lines.rbegin(), lines.rend(),
                                 [&](const auto& other) { return pattern.matches(other); });
  if (last == lines.rend()) refuse("this line is not text; write a pattern of your own");
  return {name_near(without_colours(before.back()), without_colours(after.front())),
          pattern.expression(), std::string(pattern.capture(*last))};
}

}  // namespace howbig
