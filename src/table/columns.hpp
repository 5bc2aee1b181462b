// What the names in a table's header mean.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/text.hpp"
#include "howbig/search.hpp"

namespace howbig {

struct Column {
  std::size_t index = 0;
  std::string title{};
  std::optional<double> unit{};  ///< Seconds or bytes, if the title names one.
};

/// By meaning: "n", "outcome", "time", "cpu", "memory", "gpu_memory", or a metric of the budget.
using Columns = std::map<std::string, Column, std::less<>>;

/// Nothing if the row is not a header, which takes a size and something measured. Throws UserError
/// if two columns have an equal claim to one meaning.
std::optional<Columns> read_header(const Strings& cells, const Amounts& budget);

}  // namespace howbig
