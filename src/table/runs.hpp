// Rows as runs: the size, what was measured and how the row says that it ended.
#pragma once

#include <vector>

#include "table/columns.hpp"
#include "table/numbers.hpp"

namespace howbig {

struct TableRun {
  const Row* row = nullptr;
  Probe probe{};        ///< Not yet judged against the budget.
  bool stated = false;  ///< The row says how it ended.
};

class RunReader {
 public:
  /// Learns how numbers are written from the whole sheet, which must outlive the runs.
  RunReader(const Sheet& sheet, Columns columns, const Amounts& budget);

  /// Nothing if the row has no size. Throws UserError, as read() does.
  std::optional<Size> size_of(const Row& row) const;
  /// Nothing if the row has not been run yet.
  std::optional<TableRun> read(const Row& row, Size n) const;

 private:
  const NumberStyle& style_of(std::size_t column) const;
  bool only_bytes_make_sense(const Measure& measure) const;
  std::optional<double> unit_of(const Measure& measure, const Row& row) const;
  std::optional<double> quantity(const Measure& measure, const Row& row,
                                 std::string_view written) const;
  std::optional<Outcome> stated_outcome(const Row& row) const;

  const Sheet& sheet_;
  Columns columns_;
  const Amounts& budget_;
  NumberStyle style_;
  std::map<std::size_t, NumberStyle> column_styles_;
};

}  // namespace howbig
