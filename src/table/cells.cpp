#include "table/cells.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/error.hpp"
#include "order/units.hpp"

namespace howbig {
namespace {

// What follows the number that a cell starts with, up to the next number. Nothing if there is none.
std::optional<std::string> unit_after_number(std::string_view cell) {
  const std::string value = central_value(cell);
  const std::size_t start = value.find_first_not_of("<>+-. ");
  if (start == value.npos || !has_digit(value.substr(start, 1))) return {};
  std::size_t end = start;
  for (;; ++end) {
    end = value.find_first_not_of("0123456789.,'_:+- ", end);
    if (end == value.npos) return "";
    if (lower(value.substr(end, 1)) != "e" || !has_digit(value.substr(end, 3))) break;
  }
  return std::string(trim(value.substr(end, value.find_first_of("0123456789", end) - end)));
}

}  // namespace

std::optional<Outcome> outcome_in(std::string_view cell) {
  static const std::vector<std::pair<Outcome, Strings>> kSpellings{
      {Outcome::ok,
       {"pass", "passed", "success", "done", "finished", "completed", "solved", "sat", "unsat",
        "satisfiable", "unsatisfiable", "optimal", "infeasible"}},
      {Outcome::timeout, {"to", "timedout", "tle", "oot", "outoftime", "timelimit", "dnf"}},
      {Outcome::memout, {"oom", "mo", "mle", "outofmemory", "memoryout", "memlimit"}},
      {Outcome::failed,
       {"fail", "error", "err", "crash", "crashed", "segfault", "failure", "killed", "aborted"}},
      {Outcome::interrupted, {"cancelled", "canceled", "running", "pending"}}};
  if (cell.empty() || (cell.front() >= '0' && cell.front() <= '9')) return {};
  // A detail may follow in brackets, as in "ERROR (1)".
  const std::string head = lower(cell.substr(0, cell.find('(')));
  const std::string word = fmt::to_string(fmt::join(split(head, " ./_-"), ""));
  for (const auto& [outcome, words] : kSpellings) {
    if (std::ranges::contains(words, word)) return outcome;
  }
  return named<Outcome>(word);
}

bool is_blank(std::string_view cell) {
  static const Strings kBlanks{"",    "-",    "--",  "\u2013", "\u2014", "na",
                               "n/a", "#n/a", "nan", "null",   "none"};
  return cell.size() < 5 && std::ranges::contains(kBlanks, lower(cell));
}

std::optional<bool> truth_in(std::string_view cell) {
  const std::string word = lower(cell);
  if (word == "true" || word == "yes" || word == "1") return true;
  if (word == "false" || word == "no" || word == "0") return false;
  return {};
}

bool is_rule(std::string_view text) {
  return text.find_first_not_of("-=+|: \t\r\n") == text.npos &&
         text.find_first_of("-=") != text.npos;
}

bool has_digit(std::string_view text) {
  return std::ranges::any_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

std::string central_value(std::string_view cell) {
  if (cell.starts_with('~')) cell = trim(cell.substr(1));
  for (const std::string_view sign : {"\u00B1", "+/-", "+-"}) {
    const std::size_t at = cell.find(sign);
    if (at == cell.npos || at == 0) continue;
    const std::string_view value = trim(cell.substr(0, at));
    const std::string_view unit = trim(cell.substr(cell.find_last_of("0123456789") + 1));
    const bool lacks_unit = !value.empty() && has_digit(value.substr(value.size() - 1));
    return std::string(value).append(lacks_unit && is_unit(unit) ? unit : "");
  }
  return std::string(cell);
}

std::string_view bare_unit(std::string_view text) {
  if (text.size() > 2 && std::string_view("([").contains(text.substr(0, 1)) &&
      std::string_view(")]").contains(text.back())) {
    text = trim(text.substr(1, text.size() - 2));
  }
  for (const std::string_view each : {"/op", "/iter"}) {
    if (text.ends_with(each)) text.remove_suffix(each.size());
  }
  return text;
}

bool is_unit(std::string_view text) {
  return seconds_in_unit(bare_unit(text)) || bytes_in_unit(bare_unit(text));
}

bool is_quantity(std::string_view cell) {
  const auto unit = unit_after_number(cell);
  return unit && (unit->empty() || is_unit(*unit));
}

// A lone M or K is more likely a million or a thousand.
bool has_time_unit(std::string_view cell) {
  const std::string unit = unit_after_number(cell).value_or("");
  return seconds_in_unit(bare_unit(unit)) && (unit.size() > 1 || unit == "s" || unit == "h");
}

bool has_memory_unit(std::string_view cell) {
  const std::string unit = unit_after_number(cell).value_or("");
  return unit.size() > 1 && bytes_in_unit(unit);
}

double clock_time(const std::string& text, std::optional<double> last_field) {
  const auto parts = split(text, ":");
  std::string_view units = parts.size() == 3 ? "hms" : "ms";
  if (parts.size() == 2 && last_field == 60) units = "hm";
  if (parts.size() != units.size() || (parts.size() == 2 && !last_field && !text.contains("."))) {
    refuse(
        "'{}' could be hours or minutes; write it like 1m30s, or end the title in (m:ss) or (h:mm)",
        text);
  }
  std::string spelled;
  for (std::size_t i = 0; i < parts.size(); ++i) spelled += fmt::format("{}{}", parts[i], units[i]);
  return parse_duration(spelled);
}

Size size_in(std::string_view text) {
  if (const std::size_t caret = text.find('^'); caret != text.npos) {
    const Size base = parse_size(text.substr(0, caret));
    Size exponent = parse_size(text.substr(caret + 1));
    Size power = 1;
    for (; exponent > 0 && base > 1 && power <= kLargestSize / base; --exponent) power *= base;
    if (exponent == 0) return power;
  }
  const std::size_t end = text.find_last_of("0123456789") + 1;
  const std::string_view suffix = trim(text.substr(end));
  if (const auto prefix = std::string_view("KMG").find(suffix == "k" ? "K" : suffix);
      suffix.size() == 1 && prefix != text.npos) {
    return parse_size(fmt::format("{}e{}", text.substr(0, end), 3 * prefix + 3));
  }
  return parse_size(has_memory_unit(text) ? fmt::format("{:.0f}", parse_bytes(text)) : text);
}

}  // namespace howbig
