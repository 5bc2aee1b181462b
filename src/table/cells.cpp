#include "table/cells.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/error.hpp"
#include "order/units.hpp"

namespace howbig {

std::optional<Outcome> outcome_in(std::string_view cell) {
  static const std::vector<std::pair<Outcome, Strings>> kSpellings{
      {Outcome::ok,
       {"pass", "passed", "success", "done", "finished", "completed", "solved", "sat", "unsat"}},
      {Outcome::timeout, {"to", "timedout", "tle", "oot", "outoftime", "timelimit"}},
      {Outcome::memout, {"oom", "mo", "mle", "outofmemory", "memoryout", "memlimit"}},
      {Outcome::failed, {"fail", "error", "err", "crash", "crashed", "segfault"}},
      {Outcome::interrupted, {"cancelled", "canceled", "running", "pending"}}};
  if (cell.empty() || (cell.front() >= '0' && cell.front() <= '9')) return {};
  const std::string word = fmt::to_string(fmt::join(split(lower(cell), " ./_-"), ""));
  for (const auto& [outcome, words] : kSpellings) {
    if (std::count(words.begin(), words.end(), word) > 0) return outcome;
  }
  return outcome_named(word);
}

bool is_blank(std::string_view cell) {
  static const Strings kBlanks{"",    "-",    "--",  "\u2013", "\u2014", "na",
                               "n/a", "#n/a", "nan", "null",   "none"};
  return cell.size() < 5 && std::count(kBlanks.begin(), kBlanks.end(), lower(cell)) > 0;
}

double clock_time(const std::string& text) {
  const auto parts = split(text, ":");
  const std::string units = parts.size() == 3 ? "hms" : "ms";
  if (parts.size() != units.size() || (parts.size() == 2 && !contains(text, "."))) {
    refuse("'{}' could be hours or minutes; write it like 1m30s or 0:01:30", text);
  }
  std::string spelled;
  for (std::size_t i = 0; i < parts.size(); ++i) spelled += fmt::format("{}{}", parts[i], units[i]);
  return parse_duration(spelled);
}

}  // namespace howbig
