// People's own tables of runs, as spreadsheets, scripts and benchmarking tools write them.
#pragma once

#include <string_view>
#include <vector>

#include "base/files.hpp"
#include "record/probe.hpp"
#include "table/query.hpp"

namespace howbig {

inline constexpr std::size_t kMostTableMebibytes = 16;

/// The runs of one program with one setting.
struct RunSeries {
  /// Titles and values that tell it from the table's other series; none if it is alone. In a wide
  /// table, the last is "column" and the title of its own.
  std::vector<std::pair<std::string, std::string>> values{};
  std::string options{};        ///< The --where and --column that choose it.
  bool by_rows = false;         ///< Whether its first value is a row's, which --where can pool.
  std::vector<Probe> probes{};  ///< Judged against the budget.
  Strings warnings{};
  std::vector<Running> running{};  ///< They are among the probes too, as interrupted.
};

/// These give at least one series. They throw UserError, with the line, at anything that could be
/// misread.
std::vector<RunSeries> parse_table(std::string_view text, const TableQuery& query);
std::vector<RunSeries> read_table(const fs::path& path, const TableQuery& query);

}  // namespace howbig
