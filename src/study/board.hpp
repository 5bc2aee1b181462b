// A study file as a board: tools along one side, models along the other, and what is run in
// between.
#pragma once

#include "base/toml_editor.hpp"

namespace howbig {

/// What one tool does on one model.
struct Square {
  bool searches = false;
  Strings instances{};
  bool runs_files = false;

  bool is_empty() const { return !searches && instances.empty() && !runs_files; }
  bool operator==(const Square&) const = default;
};

struct Board {
  Strings tools;
  Strings models;
  std::vector<std::vector<Square>> rows;  ///< One for each model, or just one if there is none.
};

/// All of these throw UserError.
Board board_of(const std::string& text);

/// With as few keys as it takes, and no other square changed.
void set_square(TomlEditor& file, std::size_t row, std::size_t column, const Square& wanted);

/// A section is {"tool", NAME} or {"model", NAME}. The keys that name a tool follow it.
void add_section(TomlEditor& file, const Strings& section);
void rename_section(TomlEditor& file, const Strings& section, const std::string& name);
void remove_section(TomlEditor& file, const Strings& section);

}  // namespace howbig
