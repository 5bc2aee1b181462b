// Which column plays which role.
#pragma once

#include <optional>
#include <string>

#include "probe/probe.hpp"
#include "table/query.hpp"
#include "table/sheet.hpp"

namespace howbig {

struct Measure {
  std::string resource;  ///< As budgets name it.
  std::size_t column = 0;
  std::optional<double> unit{};  ///< Seconds or bytes, if the title names one.
  std::optional<std::size_t> unit_column{};
};

/// A column of true and false that is titled with an outcome, such as timed_out.
struct Flag {
  std::size_t column;
  Outcome outcome;
};

struct Columns {
  std::size_t size = 0;
  std::optional<std::size_t> names{};  ///< What the sizes were taken out of.
  std::optional<std::size_t> outcome{};
  std::optional<std::size_t> exit_status{};
  std::vector<Flag> flags{};
  std::vector<Measure> measures{};
  /// In a wide table, the columns of one resource. Each is a series.
  std::vector<Measure> alternatives{};
  std::vector<std::size_t> others{};
};

/// May add a column, for sizes that are part of a name. Throws UserError, with the option to give,
/// where the choice is unclear.
Columns assign_columns(Sheet& sheet, const TableQuery& query);

/// "--column gpu-memory=TITLE"
std::string column_option(const std::string& role, std::string_view title);

}  // namespace howbig
