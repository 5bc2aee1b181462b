// A table as plain text, before any format: rows, by groups of columns, by the measures of each.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace howbig {

struct Entry {
  enum class Kind { words, number, formula };

  std::string text{};  ///< "timeout", "1.20" or "3.1e9", "n^2.0"
  Kind kind = Kind::words;
  std::optional<double> rank{};  ///< To sort by.
  bool is_best = false;
  std::string sign{};    ///< Before the text: "≥"
  std::string spread{};  ///< After it, where there is room: "± 0.05"
  std::string aside{};   ///< After that, always: "[2/3]"
  std::string brief{};   ///< For words, where there is little room: "TO"
  Strings notes{};
  std::string link{};
  std::size_t source = 0;  ///< If it has a link: which of its maker's series it is of.

  std::string plain() const;
};

using Entries = std::vector<Entry>;

struct GridRow {
  Entries labels{};
  std::vector<Entries> groups{};  ///< Each has an entry for every measure, or one that spans them.
};

struct Grid {
  std::string title;
  Strings label_titles{};
  std::string group_title{};  ///< What the groups are: "Tool"
  Entries groups{};
  Strings measures{};
  std::vector<GridRow> rows{};
  Strings legend{};
  std::string with_spreads{};     ///< A sentence of the legend, for where they are shown,
  std::string without_spreads{};  ///< and for where they are not.

  /// With whichever of those two applies.
  Strings full_legend(bool shows_spreads = true) const;
};

/// Moves a note of all the entries of a row or a group to its label, and one of all the table's to
/// the legend. So too a first label that every row has.
void say_once(Grid& grid);

/// Whether its rows have names that could head groups.
bool can_be_turned(const Grid& grid);
/// With a row for each group and a group for each row.
Grid turned(const Grid& grid);
/// With one group, and a row for each group of each row.
Grid stacked(const Grid& grid);

/// Letters for a table's notes, in the order of reading.
class Footnotes {
 public:
  explicit Footnotes(const Grid& grid);

  /// "a,c"
  std::string marks(const Entry& entry) const;
  /// Each letter and its note.
  const Pairs& all() const { return all_; }

 private:
  void add(const Entries& entries);

  Pairs all_;
  StringMap letters_;
};

}  // namespace howbig
