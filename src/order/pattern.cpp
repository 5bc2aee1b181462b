#include "order/pattern.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"

namespace howbig {

Pattern::Pattern(const std::string& expression) : expression_(expression) {
  RE2::Options options;
  options.set_log_errors(false);
  options.set_never_nl(true);
  compiled_ = std::make_shared<const RE2>("(?m)" + expression, options);
  if (!compiled_->ok()) {
    refuse("'{}' is not a regular expression in RE2's syntax ({})", expression,
           RE2(expression, options).error());
  }
}

std::optional<std::string_view> Pattern::first_line(std::string_view lines) const {
  re2::StringPiece match;
  if (lines.empty()) return {};
  if (lines.ends_with('\n')) lines.remove_suffix(1);  // No empty line follows the last ending.
  if (!compiled_->Match({lines.data(), lines.size()}, 0, lines.size(), RE2::UNANCHORED, &match,
                        1)) {
    return {};
  }
  return line_around(lines, static_cast<std::size_t>(match.data() - lines.data()));
}

std::optional<std::string_view> Pattern::first_match(std::string_view line) const {
  re2::StringPiece match;
  if (!compiled_->Match({line.data(), line.size()}, 0, line.size(), RE2::UNANCHORED, &match, 1)) {
    return {};
  }
  return std::string_view(match.data(), match.size());
}

bool Pattern::matches(std::string_view line) const {
  return compiled_->Match({line.data(), line.size()}, 0, line.size(), RE2::UNANCHORED, nullptr, 0);
}

std::string_view Pattern::capture(std::string_view line) const {
  const int wanted = compiled_->NumberOfCapturingGroups() > 0 ? 2 : 1;
  std::array<re2::StringPiece, 2> groups;
  std::string_view last;
  for (std::size_t from = 0;
       from <= line.size() && compiled_->Match({line.data(), line.size()}, from, line.size(),
                                               RE2::UNANCHORED, groups.data(), wanted);) {
    const re2::StringPiece& group = groups.at(static_cast<std::size_t>(wanted - 1));
    if (!group.empty()) last = {group.data(), group.size()};
    from = static_cast<std::size_t>(groups[0].data() - line.data()) +
           std::max<std::size_t>(groups[0].size(), 1);
  }
  return last;
}

std::string_view line_around(std::string_view lines, std::size_t offset) {
  const std::size_t start = lines.substr(0, offset).rfind('\n') + 1;
  return lines.substr(start, lines.find('\n', offset) - start);
}

}  // namespace howbig
