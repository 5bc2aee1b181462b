// Which column plays which role.
#pragma once

#include "table/outcomes.hpp"

namespace howbig {

/// Keeps those that pass, if any does, and returns whether one does.
template <class Item, class Test>
bool prefer(std::vector<Item>& items, const Test& test) {
  const bool any = std::ranges::any_of(items, test);
  if (any) std::erase_if(items, std::not_fn(test));
  return any;
}

struct Measure {
  std::string resource;  ///< As budgets name it.
  std::size_t column = 0;
  std::optional<double> unit{};  ///< Seconds or bytes, if the title names one.
  std::optional<std::size_t> unit_column{};
  std::optional<double> clock_field{};
  bool needed = true;  ///< If not, what cannot be read is passed over.
};

struct Columns {
  std::size_t size = 0;
  std::optional<std::size_t> names{};  ///< What the sizes were taken out of.
  std::vector<Witness> witnesses{};
  std::vector<Measure> measures{};
  /// In a wide table, the columns of one resource. Each is a series.
  std::vector<Measure> alternatives{};
  std::vector<std::size_t> others{};
};

/// May add a column, for sizes that are part of a name. Throws UserError, with the option to give,
/// where the choice is unclear.
Columns assign_columns(Sheet& sheet, const TableQuery& query);

/// Stands for the size in a name.
inline constexpr std::string_view kSizeMark = "{n}";

/// Moves the size out of each name into a new column, which it returns, and leaves {n} behind. The
/// size is the number that varies among names that are otherwise alike, or else the `chosen` one,
/// from 1. Throws UserError if that leaves a doubt.
std::size_t split_names(Sheet& sheet, std::size_t column, std::optional<std::size_t> chosen);

/// Where programs stand side by side, leaves out what is said of those that are not being read.
Columns without_rivals(Columns columns, const Sheet& sheet);

}  // namespace howbig
