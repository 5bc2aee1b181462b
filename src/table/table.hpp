// People's own tables of runs: CSV as spreadsheets save it, or an export of hyperfine's.
#pragma once

#include <string_view>
#include <vector>

#include "base/files.hpp"
#include "probe/probe.hpp"

namespace howbig {

inline constexpr std::size_t kMostTableMebibytes = 16;

struct RunTable {
  std::vector<Probe> probes;  ///< Judged against the budget.
  Strings warnings;
};

/// These throw UserError, with the line, at anything that could be misread.
RunTable parse_table(std::string_view text, const Amounts& budget);
RunTable read_table(const fs::path& path, const Amounts& budget);

}  // namespace howbig
