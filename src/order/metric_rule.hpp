// Makes a --metric out of a number that someone points at in a target's output.
#pragma once

#include "base/text.hpp"

namespace howbig {

std::string without_colours(std::string text);

/// A line in pieces, of which every second is a number.
Strings split_at_numbers(std::string_view line);

struct MetricRule {
  std::string name;
  std::string pattern;
  std::string value;  ///< What it reads in these lines, which is that of the last like the chosen.
};

/// The plainest pattern that matches only lines like the chosen one. Throws UserError.
MetricRule metric_rule(const Strings& lines, std::size_t line, std::size_t piece);

}  // namespace howbig
