// Options, each defined once. A struct of them lists its members in an overload of
//   void options(auto& each, Is<Struct> auto& value) { each(value.member, form, row); ... }
// Parsing, help, completions, the manual page and study keys all derive from those lists.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <fmt/ranges.h>

#include "base/error.hpp"
#include "base/is.hpp"
#include "base/names.hpp"
#include "howbig/search.hpp"
#include "record/request.hpp"

namespace howbig {

/// In the order of the help.
enum class Group {
  budget,
  sizes,
  effort,
  outcome,
  launch,
  record,
  table,
  report,
  comparison,
  study,
  output
};
constexpr auto names_of(Group) {
  return std::array{"Budget", "Sizes",  "Effort",     "Outcome", "Launch", "Record",
                    "Table",  "Report", "Comparison", "Study",   "Output"};
}

/// What a front end may have to know about a value. From `path` on, it is free text.
enum class Shape { flag, quantity, choice, list, path, script, text };

/// How a value is written and read. GCC 16.2 crashes on one that is constexpr within a template.
template <class T>
struct Form {
  Shape shape;
  std::string_view label;  ///< In the help.
  T (*parse)(std::string_view text);
  std::span<const char* const> choices{};

  constexpr Form labelled(std::string_view other) const { return {shape, other, parse, choices}; }
};

struct OptionRow {
  enum Trait : unsigned {
    kRepeats = 1,     ///< May be given several times. A map or a vector of values always may.
    kIncidental = 2,  ///< No part of the order: it may change when a search is resumed.
    kGuide = 4,       ///< Only says where to start, which an earlier record does better.
    kPairs = 8,       ///< Its values are NAME=something. Those of a map always are.
    kFilled = 16,     ///< Its placeholders pass something to the target.
    kDeclares = 32,   ///< Says something of one machine, which need not be true of the next.
    kShort = 64,      ///< Its first letter will do.
  };
  Group group;
  std::string_view name;
  std::string_view help;
  unsigned traits = 0;

  bool has(Trait trait) const { return (traits & trait) != 0; }
};

/// An option with its type erased.
struct Option : OptionRow {
  Shape shape;
  std::string_view label;
  std::span<const char* const> choices;
  /// One spelling for all that mean the same: 60s and 1m. Throws UserError.
  std::function<std::string(std::string_view)> canonical;
};

using Options = std::vector<Option>;

/// Throws UserError unless the text is NAME=VALUE.
std::pair<std::string, std::string> parse_pair(std::string_view text);

template <class Member>
concept PairsMember = requires { typename Member::mapped_type; };

class OptionReader {
 public:
  explicit OptionReader(const Settings& settings) : settings_(settings) {}

  template <class Member, class T>
  void operator()(Member& member, const Form<T>& form, const OptionRow& row) const {
    const auto given = settings_.find(row.name);
    if (given == settings_.end()) return;
    for (const std::string& text : given->second) {
      about(row.name, [&] { store(member, form, text); });
    }
  }

 private:
  template <class Member, class T>
  static void store(Member& member, const Form<T>& form, const std::string& text) {
    if constexpr (PairsMember<Member>) {
      const auto [name, value] = parse_pair(text);
      member.insert_or_assign(name, form.parse(value));
    } else if constexpr (std::same_as<Member, std::vector<T>>) {
      member.push_back(form.parse(text));
    } else if constexpr (std::same_as<T, Strings>) {
      for (std::string& item : form.parse(text)) member.push_back(std::move(item));
    } else {
      member = form.parse(text);
    }
  }

  const Settings& settings_;
};

struct OptionLister {
  Options list;

  template <class Member, class T>
  void operator()(const Member& /*member*/, const Form<T>& form, OptionRow row) {
    if (PairsMember<Member> || std::same_as<Member, std::vector<T>>) {
      row.traits |= OptionRow::kRepeats;
    }
    if (PairsMember<Member>) row.traits |= OptionRow::kPairs;
    const auto canonical = [=](std::string_view text) {
      if constexpr (std::is_arithmetic_v<T>) return fmt::to_string(form.parse(text));
      if constexpr (std::same_as<T, std::set<int>> || std::same_as<T, std::vector<Size>>) {
        return fmt::to_string(fmt::join(form.parse(text), ","));
      }
      if constexpr (requires(T value) { value.spelling(); }) return form.parse(text).spelling();
      if constexpr (std::same_as<T, std::string>) return form.parse(text);
      return std::string(text);
    };
    list.push_back({row, form.shape, form.label, form.choices, canonical});
  }
};

/// Throws UserError, which names the option.
template <class Struct>
Struct parse(const Settings& settings) {
  Struct value;
  const OptionReader reader(settings);
  options(reader, value);
  return value;
}

template <class... Structs>
Options options_of() {
  OptionLister lister;
  static const std::tuple<Structs...> kDefaults;
  (options(lister, std::get<Structs>(kDefaults)), ...);
  return lister.list;
}

const Option* find_option(const Options& options, std::string_view name);

}  // namespace howbig
