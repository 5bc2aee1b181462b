// A user's regular expression (RE2 syntax), matched within single lines of output.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
}

namespace howbig {

class Pattern {
 public:
  /// Throws UserError if the expression is not valid.
  explicit Pattern(const std::string& expression);

  const std::string& expression() const { return expression_; }
  /// The first line of `lines` that holds a match.
  std::optional<std::string_view> first_line(std::string_view lines) const;
  std::optional<std::string_view> first_match(std::string_view line) const;
  bool matches(std::string_view line) const;
  /// The first group of the last match in a line, or the whole match if there is no group.
  std::string_view capture(std::string_view line) const;

 private:
  std::string expression_;
  std::shared_ptr<const re2::RE2> compiled_;
};

/// The line that holds an offset, without its ending.
std::string_view line_around(std::string_view lines, std::size_t offset);

}  // namespace howbig
