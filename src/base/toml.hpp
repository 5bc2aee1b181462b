// A TOML file as a flat list, with the place of everything in it.
#pragma once

#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

namespace howbig {

struct TomlEntry {
  Strings path{};    ///< {"tool", "new", "command"}
  Strings values{};  ///< One, or an array's; numbers and booleans as text.
  bool is_table = false;
  bool is_array = false;
  Place where{};
};

/// In the order of the file. Throws UserError, with the line and column.
std::vector<TomlEntry> parse_toml(std::string_view text, const std::string& file_name);

/// Offsets in a text.
struct Stretch {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::string of(const std::string& text) const { return text.substr(begin, end - begin); }
};

/// A [header], or a key with its value. An inline table is one value.
struct TomlStatement {
  Strings path{};
  std::size_t inherited = 0;  ///< How much of the path is that of the header above.
  Stretch key{};              ///< A header's has its brackets.
  std::optional<Stretch> value{};
  bool is_inline_table = false;
  /// An array's items, or an inline table's values with their paths within it.
  std::vector<std::pair<Strings, Stretch>> members{};

  std::size_t end() const { return value.value_or(key).end; }
};

/// In their order. The text must be one that parse_toml() takes.
std::vector<TomlStatement> toml_statements(const std::string& text);

}  // namespace howbig
