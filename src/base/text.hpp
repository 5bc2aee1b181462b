// Small operations on text. None depends on the locale.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace howbig {

using Strings = std::vector<std::string>;
using Pairs = std::vector<std::pair<std::string, std::string>>;
using StringMap = std::map<std::string, std::string, std::less<>>;

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
/// The pieces between any of the separators, without the empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
std::string join(const Strings& parts, std::string_view separator);
void add_once(Strings& list, const std::string& item);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
/// Shell-style wildcards.
bool matches_any(const Strings& patterns, const std::string& text);

/// The whole text as a number, or nothing. Infinity and NaN are not numbers here.
std::optional<double> to_number(std::string_view text);
std::optional<std::int64_t> to_integer(std::string_view text);

/// The rest of the first line that starts with `key` and then a colon, an equals sign or a blank.
std::optional<std::string_view> field(std::string_view lines, std::string_view key);
/// The number that a field starts with.
std::optional<double> number_field(std::string_view lines, std::string_view key);

/// A recorded value: a number where the text is one.
using Scalar = std::variant<std::int64_t, double, std::string>;
std::string to_text(const Scalar& value);

/// One word for a POSIX shell, quoted only if it must be.
std::string shell_quote(std::string_view word);
std::string shell_line(const Strings& words);
/// The other way, with nothing expanded. Throws UserError at an open quote, a pipe and the like.
Strings shell_words(std::string_view line);

/// Valid UTF-8 without control characters (but for newlines, if asked), so safe on a terminal.
std::string printable(std::string_view text, bool keep_newlines = false);
std::u32string code_points(std::string_view text);

/// "; did you mean 'x'?" if one of `known` is near enough to `word`, otherwise empty.
std::string suggestion(std::string_view word, const Strings& known);

/// "3.0 ± 0.1", or the figure alone if the margin is empty.
std::string with_margin(const std::string& figure, const std::string& margin);

/// "1 probe", "2 probes"
std::string counted(std::size_t count, std::string_view noun);

}  // namespace howbig
