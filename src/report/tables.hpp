// The tables of a paper, as plain text in cells, ready for any format.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/figures.hpp"

namespace howbig {

struct TableCell {
  std::string text;
  std::optional<double> rank{};  ///< To sort by, where the text would mislead.
  std::string formula{};         ///< Follows the text; such as n^2.0
  std::string margin{};          ///< Of the formula's rate.

  std::string plain() const { return text + with_margin(formula, margin); }
};

struct Table {
  std::string title;
  std::size_t label_columns = 0;   ///< These come first, aligned left; the others are figures.
  std::size_t shared_columns = 0;  ///< These belong to no group.
  Strings groups{};                ///< Each spans an equal share of the other columns.
  Strings header{};
  std::vector<std::vector<TableCell>> rows{};
  std::string legend{};

  std::size_t group_width() const { return (header.size() - shared_columns) / groups.size(); }
  /// The header with each group's name folded into its columns.
  Strings flat_header() const;
};

Table limits_table(const Figures& figures);
Table instances_table(const Figures& figures);
Table files_table(const Figures& figures);

}  // namespace howbig
