// A test on a fact of the environment: host.cores>=8.
#pragma once

#include <string>

namespace howbig {

struct Condition {
  /// Throws UserError.
  explicit Condition(const std::string& text);

  /// Numbers and amounts of memory compare by value; other text like versions (5.9 < 5.10), or
  /// for = and != with shell wildcards.
  bool holds_for(const std::string& actual) const;

  std::string fact;
  std::string relation;
  std::string wanted;
};

}  // namespace howbig
