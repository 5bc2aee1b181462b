// A header and the rows below it, whatever format they came in.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

namespace howbig {

inline constexpr std::size_t kMostTableRows = 100'000;
inline constexpr std::size_t kMostTableColumns = 1000;
inline constexpr std::size_t kMostTableCells = 10'000'000;

/// Of JSON, whose numbers always have a decimal point.
inline constexpr char kNoDelimiter = 0;

struct Row {
  std::size_t line = 0;  ///< Where it ends in the file, from 1.
  Strings cells{};       ///< Trimmed.

  /// Empty past the row's end.
  std::string_view at(std::size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
  }
  void set(std::size_t column, std::string text) {
    if (column >= cells.size()) cells.resize(column + 1);
    cells[column] = std::move(text);
  }
};

struct Sheet {
  Row header{};
  std::vector<Row> rows{};
  char delimiter = ',';
  std::string caption{};  ///< The line above the header.
  bool has_lines = true;  ///< Otherwise rows are counted as entries.

  /// Of a known tool's export, in which nothing need be guessed: the column of names that hold the
  /// sizes, if there is one, and the only columns that tell series apart.
  std::string names_title{};
  std::optional<Strings> setting_titles{};

  std::size_t width() const { return header.cells.size(); }
  const std::string& title(std::size_t column) const { return header.cells[column]; }
  /// "line 3"
  std::string place(const Row& row) const;
  /// Runs `work`, and tells any UserError that it throws which row it is about.
  auto reading(const Row& row, auto work) const {
    return has_lines ? at_place({.line = row.line}, work) : within(place(row), work);
  }
  template <class... Args>
  [[noreturn]] void refuse_row(const Row& row, fmt::format_string<Args...> problem,
                               Args&&... args) const {
    const std::string text = fmt::format(problem, std::forward<Args>(args)...);
    throw has_lines ? UserError(text, {.line = row.line}) : UserError(place(row) + ": " + text);
  }
  /// As written, or else whatever its case and punctuation.
  std::optional<std::size_t> find(std::string_view title) const;
  /// As find(), but throws UserError with the titles that there are.
  std::size_t require(std::string_view title) const;
  std::size_t add_column(std::string title);
  /// Throws UserError if it has too many rows or columns.
  void check_limits() const;

  /// Whether most of the column's cells pass the test, blanks and outcomes aside.
  bool mostly(std::size_t column, bool (*test)(std::string_view)) const;
  /// Whether it has a cell that is not blank, and all of those pass.
  bool wholly(std::size_t column, bool (*test)(std::string_view)) const;
  template <class Test>
  bool any(std::size_t column, Test test) const {
    return std::ranges::any_of(rows, [&](const Row& row) { return test(row.at(column)); });
  }
  bool varies(std::size_t column) const;
  bool may_be_setting(std::size_t column) const {
    return !setting_titles || std::ranges::contains(*setting_titles, title(column));
  }
};

/// 'a', 'b', 'c'; the first few, if they are many.
std::string quoted_list(const Strings& items);

}  // namespace howbig
