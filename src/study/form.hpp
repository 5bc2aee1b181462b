// A study file's keys as the fields of a form, each a text as one would type it.
#pragma once

#include <set>

#include "base/toml_editor.hpp"
#include "order/options.hpp"

namespace howbig {

/// A section is empty for the top of the file, {"report"}, {"tool", NAME} or {"model", NAME}.
struct FieldName {
  Strings section;
  std::string key;
};

/// The texts of the fields that are set, by section and key. A command is a line of words, a list
/// has commas, and a table or an option that repeats has a line for each value.
std::map<Strings, StringMap> fields_of(const TomlEditor& file);

/// An empty text removes the key. Throws UserError.
void set_field(TomlEditor& file, const FieldName& name, const std::string& text);

/// Without a key if the line is a section's header.
std::optional<FieldName> field_on_line(const TomlEditor& file, std::size_t line);

/// The keys of the user's own that {tool.KEY} and {model.KEY} ask of each such section.
std::set<std::string> keys_asked_of(const std::string& kind, const std::string& text);

}  // namespace howbig
