#include "order/placeholders.hpp"

#include "base/error.hpp"
#include "order/pattern.hpp"

namespace howbig {

std::string substitute(std::string_view text, const Lookup& lookup, Syntax syntax) {
  constexpr std::size_t kLongestName = 64;
  std::vector<Splice> splices;
  for (std::size_t at = text.find('{'); at != text.npos; at = text.find('{', at + 1)) {
    const std::size_t length = text.substr(at + 1, kLongestName).find('}');
    if (length == text.npos || (at > 0 && text[at - 1] == '$')) continue;
    if (auto words = lookup(text.substr(at + 1, length))) {
      splices.push_back({at, length + 2, std::move(*words)});
      at += length + 1;
    }
  }
  return splice(text, splices, syntax);
}

std::string Bindings::fill(std::string_view text, Syntax syntax) const {
  const auto lookup = [this](std::string_view name) -> std::optional<Strings> {
    if (name == "n") return Strings{std::to_string(n)};
    if (name == "seed") return Strings{seed};
    if (name == "dir") return Strings{dir};
    if (const auto other = others.find(name); other != others.end()) return Strings{other->second};
    if (!name.starts_with("n:0") || name.size() > 5) return {};
    const auto width = to_integer(name.substr(3));
    if (width > 0) return Strings{fmt::format("{:0{}}", n, *width)};
    return {};
  };
  return substitute(text, lookup, syntax);
}

void refuse_arithmetic(std::string_view text) {
  static const Pattern kArithmetic(
      R"((?:^|[^$])\{([ (]*(?:n|seed|[\d.]+)(?:[ )]*(?:[-+*/^%]|\*\*|//|<<|>>)[ (]*(?:n|seed|[\d.]+))+[ )]*)\})");
  static const Pattern kFormatString(R"(\bf["'])");  // Python's own braces.
  const std::string_view sum = kArithmetic.capture(text);
  if (sum.find_first_of("ns") == sum.npos || kFormatString.first_line(text)) return;
  if (sum.contains("seed") || sum.find_first_of("<>") != sum.npos || sum.contains("//")) {
    refuse(
        "{{{}}} is not a placeholder; use --let, or a shell, as in: sh -c './model $(({{n}} * 2))'",
        sum);
  }
  refuse("{{{}}} is not a placeholder; give --let {}, and write {{m}}", sum,
         shell_quote(fmt::format("m={}", sum)));
}

std::set<std::string> placeholders_in(const std::string& text) {
  std::set<std::string> names;
  substitute(text, [&](std::string_view name) {
    names.emplace(name);
    return std::nullopt;
  });
  return names;
}

bool mentions(std::string_view text, const std::function<bool(std::string_view)>& is_sought) {
  bool is_found = false;
  substitute(text, [&](std::string_view name) {
    is_found = is_found || is_sought(name);
    return std::nullopt;
  });
  return is_found;
}

bool mentions_scratch(std::string_view text) {
  return mentions(text, [](std::string_view name) { return name == "dir"; });
}

}  // namespace howbig
