// Numbers as spreadsheets write them, where 1,234 may be either of two values.
#pragma once

#include <string>
#include <string_view>

#include "table/sheet.hpp"

namespace howbig {

class NumberStyle {
 public:
  explicit NumberStyle(char delimiter)
      : delimiter_(delimiter), decimal_point_(delimiter == kNoDelimiter) {}

  /// Learns the file's decimal mark from a cell that can be read in only one way.
  void observe(std::string_view cell);

  bool is_settled() const { return decimal_point_ != decimal_comma_; }

  /// The cell with a decimal point and no grouping, and with any unit kept. Throws UserError if
  /// neither the cell nor the rest of the file says which it is. A `whole` number is taken for
  /// grouped unless its mark is the file's decimal one.
  std::string plain(std::string_view cell, bool whole) const;

 private:
  char delimiter_;
  bool decimal_point_;
  bool decimal_comma_ = false;
};

}  // namespace howbig
