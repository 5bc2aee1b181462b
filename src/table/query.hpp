// What is asked of a table.
#pragma once

#include <map>
#include <string>

#include "base/text.hpp"
#include "howbig/search.hpp"

namespace howbig {

struct TableQuery {
  Amounts budget{};
  /// From --column: a title for "size", "outcome", or a resource or metric as budgets name it.
  StringMap titles{};
  /// From --where: for each title, the values of which a row must have one.
  std::map<std::string, Strings> wanted{};
};

}  // namespace howbig
