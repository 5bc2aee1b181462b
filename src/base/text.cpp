#include "base/text.hpp"

#include <re2/re2.h>

#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/ranges.h>
#include <boost/locale/encoding_utf.hpp>

#include "base/error.hpp"

namespace howbig {
namespace {

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return {};
  return value;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kBlanks);
  if (first == text.npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t from = 0; from < text.size();) {
    const std::size_t found = separators.size() == 1 ? text.find(separators.front(), from)
                                                     : text.find_first_of(separators, from);
    const std::size_t to = std::min(found, text.size());
    if (to > from) pieces.push_back(text.substr(from, to - from));
    from = to + 1;
  }
  return pieces;
}

std::string join(const Strings& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

void add_once(Strings& list, const std::string& item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != text.npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

bool matches_any(const Strings& patterns, const std::string& text) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return pattern == text || ::fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
  });
}

std::optional<double> to_number(std::string_view text) {
  const auto value = parse_whole<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<std::int64_t> to_integer(std::string_view text) {
  return parse_whole<std::int64_t>(text);
}

std::optional<std::string_view> field(std::string_view lines, std::string_view key) {
  for (std::size_t at = lines.find(key); at != lines.npos; at = lines.find(key, at + 1)) {
    if (at > 0 && lines[at - 1] != '\n') continue;
    const std::string_view rest =
        lines.substr(at + key.size(), lines.find('\n', at) - at - key.size());
    const std::size_t value = rest.find_first_not_of(":= \t");
    if (value != 0 && value != rest.npos) return trim(rest.substr(value));
  }
  return {};
}

std::optional<double> number_field(std::string_view lines, std::string_view key) {
  const auto value = field(lines, key);
  return value ? to_number(value->substr(0, value->find(' '))) : std::nullopt;
}

std::string to_text(const Scalar& value) {
  return std::visit([](const auto& held) { return fmt::to_string(held); }, value);
}

std::string shell_quote(std::string_view word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@%=";
  if (!word.empty() && word.front() != '=' && word.find_first_not_of(kPlain) == word.npos) {
    return std::string(word);
  }
  return "'" + replace_all(std::string(word), "'", "'\\''") + "'";
}

Strings shell_words(std::string_view line) {
  static const RE2 kPiece(
      R"re((?s)((?:\s|\\\n)+)|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^\s'"\\|&;<>]+))re");
  static const RE2 kEscape(R"re(\\(["\\$`]))re");
  Strings words;
  re2::StringPiece rest(line.data(), line.size());
  bool is_between = true;
  for (std::string blank, single, twofold, escaped, bare;
       RE2::Consume(&rest, kPiece, &blank, &single, &twofold, &escaped, &bare);) {
    if (std::exchange(is_between, !blank.empty()) && blank.empty()) words.emplace_back();
    RE2::GlobalReplace(&twofold, kEscape, R"(\1)");
    if (blank.empty()) words.back().append(single).append(twofold).append(escaped).append(bare);
  }
  if (rest.empty()) return words;
  if (std::string_view(R"('"\)").contains(rest[0])) refuse("a quote is not closed");
  refuse("no shell runs this, so {} means nothing; quote it, or write sh -c '...'", rest[0]);
}

std::string shell_line(const Strings& words) {
  Strings quoted;
  for (const std::string& word : words) quoted.push_back(shell_quote(word));
  return join(quoted, " ");
}

std::u32string code_points(std::string_view text) {
  return boost::locale::conv::utf_to_utf<char32_t>(text.data(), text.data() + text.size());
}

std::string printable(std::string_view text, bool keep_newlines) {
  std::u32string points = code_points(text);
  for (char32_t& point : points) {
    const bool control = point < 0x20 || (point >= 0x7F && point < 0xA0);
    if (control && !(keep_newlines && point == '\n')) point = ' ';
  }
  return boost::locale::conv::utf_to_utf<char>(points);
}

std::string suggestion(std::string_view word, const Strings& known) {
  std::size_t least = std::min<std::size_t>(3, 1 + word.size() / 4) + 1;
  std::string hint;
  for (const std::string& candidate : known) {
    const bool begun =
        word.size() > 2 && (candidate.starts_with(word) || word.starts_with(candidate));
    const std::size_t distance =
        std::min<std::size_t>(edit_distance(word, candidate), begun ? 1 : 9);
    if (distance < least) {
      least = distance;
      hint = fmt::format("; did you mean '{}'?", candidate);
    }
  }
  return hint;
}

std::string with_margin(const std::string& figure, const std::string& margin) {
  return margin.empty() ? figure : figure + " ± " + margin;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace howbig
