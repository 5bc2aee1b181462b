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

}  // namespace howbig
