// The one definition of an order's options. The command line, study files, --help, the manual
// page and the shell completions are all derived from it.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace howbig {

struct Option {
  enum Trait : unsigned {
    kRepeats = 1,     ///< May be given several times.
    kIncidental = 2,  ///< No part of the order: it may change when a search is resumed.
  };
  std::string_view group;
  std::string_view name;
  std::string_view value;  ///< Its name in the help; empty for a flag.
  std::string_view help;
  unsigned traits = 0;

  bool is_flag() const { return value.empty(); }
  bool repeats() const { return (traits & kRepeats) != 0; }
  bool incidental() const { return (traits & kIncidental) != 0; }
  /// Whether its values are NAME=something.
  bool takes_pairs() const { return contains(value, "="); }
};

std::span<const Option> order_options();
const Option* find_order_option(std::string_view name);

/// Options as they were typed. A flag that was given has one empty value.
struct Settings {
  std::map<std::string, Strings, std::less<>> values;

  bool has(std::string_view name) const { return values.contains(name); }
  std::optional<std::string> one(std::string_view name) const;
  Strings all(std::string_view name) const;
  /// Every value, split at commas.
  Strings list(std::string_view name) const;
  /// Every value, split at its first equals sign. Throws UserError if there is none.
  StringMap pairs(std::string_view name) const;
};

}  // namespace howbig
