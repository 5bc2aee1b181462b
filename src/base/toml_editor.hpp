// Changes a TOML text in place, so that its comments, order and spacing stay.
#pragma once

#include "base/toml.hpp"

namespace howbig {

/// A value as TOML spells it.
std::string toml_string(const std::string& text);
/// A number or a boolean where the text is one, and otherwise a string.
std::string toml_scalar(const std::string& text);

/// Each member throws UserError if the text is not TOML, or would no longer be.
class TomlEditor {
 public:
  explicit TomlEditor(std::string text);

  const std::string& text() const { return text_; }
  const std::vector<TomlEntry>& entries() const { return entries_; }
  const TomlEntry* find(const Strings& path) const;

  /// Values are given as TOML spells them.
  void set(const Strings& path, const std::string& value);
  void set_array(const Strings& path, Strings items);
  /// A key, whose comment stays, or a table with all that is in it. The table of the path's first
  /// `kept` parts stays where it is, even if it is left empty.
  void remove(const Strings& path, std::size_t kept = 0);
  /// Gives the path's last part another name.
  void rename(const Strings& path, const std::string& name);
  /// A header, after those of its kind.
  void add_table(const Strings& path);

 private:
  using Splices = std::vector<std::pair<Stretch, std::string>>;

  void apply(const Splices& splices);
  const TomlStatement* pair_at(const Strings& path) const;
  void unfold_around(const Strings& path);
  void insert(const Strings& path, const std::string& value);
  std::size_t line_start(std::size_t offset) const;
  std::size_t next_line(std::size_t offset) const;
  std::size_t start_with_comments(const TomlStatement& header) const;
  std::size_t end_of_block(const TomlStatement& header) const;
  std::string comments_within(const TomlStatement& pair) const;

  std::string text_;
  std::vector<TomlEntry> entries_;
  std::vector<TomlStatement> statements_;
};

}  // namespace howbig
