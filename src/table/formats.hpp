// From a text in any format to a sheet of runs. These throw UserError.
#pragma once

#include "table/query.hpp"
#include "table/sheet.hpp"

namespace howbig {

/// Chooses the format, the delimiter and the header.
Sheet find_sheet(std::string_view text, const TableQuery& query);

/// Leaves out empty rows. If `strict`, refuses a quotation mark that is never closed.
std::vector<Row> read_grid(std::string_view text, char delimiter, std::size_t most_rows,
                           bool strict);
/// Takes a line, with its ending, off the front of the text.
std::string_view take_line(std::string_view& text);
/// Trimmed, and with plain spaces for the typographic ones.
std::string tidy_cell(std::string cell);

/// Cells end at `gap`, which is one space or two. A comment's first cell is "#".
std::vector<Row> read_aligned(std::string_view text, std::string_view gap, std::size_t most_rows);
/// Joins "2.5" and "ms" into one cell, if the row is wider than `width`.
void join_units(Row& row, std::size_t width);

/// Tables drawn with bars and a rule below the header, alone or among prose.
std::vector<Sheet> markdown_sheets(std::string_view text);

bool looks_like_json(std::string_view text);
/// A list of objects: the whole document, or its "results" or "benchmarks".
Sheet json_sheet(std::string_view text);

/// BenchExec's table-generator writes three lines of header, and run sets side by side.
bool is_benchexec(const std::vector<Row>& top);
/// A row for each task and run set.
Sheet benchexec_sheet(const std::vector<Row>& rows);

std::size_t filled_cells(const Row& row);
/// Nothing but units and blanks, or words in brackets.
bool is_units_row(const Row& row);

/// Moves a row of units into the titles, and headings between the rows into a column "section".
/// Throws UserError at a row that is wider than the header.
void tidy(Sheet& sheet);

/// Where each value heads a block of empty cells, as in merged ones, repeats it down the block.
void fill_merged_cells(Sheet& sheet, std::size_t column);

/// In an export of Google Benchmark, JMH or hyperfine, leaves only the rows that are runs, and says
/// which columns are settings.
void interpret_export(Sheet& sheet);

}  // namespace howbig
