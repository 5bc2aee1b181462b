#include "order/placeholders.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace howbig {
namespace {

std::string quote_within(char open_quote, const std::string& value) {
  std::string quoted = shell_quote(value);
  if (open_quote == 0 || quoted == value) return quoted;
  return open_quote + quoted + open_quote;
}

}  // namespace

std::string substitute(std::string_view text, const Lookup& lookup, Syntax syntax) {
  constexpr std::size_t kLongestName = 64;
  std::string result;
  char open_quote = 0;
  bool escaped = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '{' && (at == 0 || text[at - 1] != '$')) {
      const std::size_t length = text.substr(at + 1, kLongestName).find('}');
      const auto value = length == text.npos ? std::nullopt : lookup(text.substr(at + 1, length));
      if (value) {
        result += syntax == Syntax::shell ? quote_within(open_quote, *value) : *value;
        at += length + 1;
        escaped = false;
        continue;
      }
    }
    if (!escaped && (c == '\'' || c == '"') && (open_quote == 0 || open_quote == c)) {
      open_quote = open_quote == 0 ? c : '\0';
    }
    escaped = !escaped && c == '\\' && open_quote != '\'';
    result += c;
  }
  return result;
}

std::string Bindings::fill(std::string_view text, Syntax syntax) const {
  const auto lookup = [this](std::string_view name) -> std::optional<std::string> {
    if (name == "n") return std::to_string(n);
    if (name == "seed") return seed;
    if (name == "dir") return dir;
    if (!name.starts_with("n:0") || name.size() > 5) return {};
    const auto width = to_integer(name.substr(3));
    if (width > 0) return fmt::format("{:0{}}", n, *width);
    return {};
  };
  return substitute(text, lookup, syntax);
}

bool mentions_size(std::string_view text) {
  return Bindings{1}.fill(text) != Bindings{2}.fill(text);
}

bool varies(std::string_view text) {
  return Bindings{1, "", "a"}.fill(text) != Bindings{2, "", "b"}.fill(text);
}

}  // namespace howbig
