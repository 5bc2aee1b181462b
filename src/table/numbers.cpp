#include "table/numbers.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace howbig {
namespace {

constexpr char kNoMark = 0;
constexpr char kUnclear = '?';

// The digits and marks at the start of a cell.
std::string_view numeral(std::string_view cell) {
  return trim(cell.substr(0, cell.find_first_not_of("0123456789.,'_ ")));
}

bool is_grouped(std::string_view digits) {
  const auto groups = split(digits, ".,'_ ");
  if (groups.size() < 2 || groups.front().size() > 3 || digits.front() == '0' ||
      digits.front() != groups.front().front()) {
    return false;
  }
  return std::all_of(groups.begin() + 1, groups.end(),
                     [](auto group) { return group.size() == 3; });
}

char decimal_mark(std::string_view cell) {
  const std::string_view digits = numeral(cell);
  const std::size_t last = digits.find_last_of(".,");
  if (last == digits.npos || digits.find(digits[last]) != last) return kNoMark;
  const bool exponent = lower(cell.substr(digits.size(), 1)) == "e";
  const bool alone = digits.find_first_not_of("0123456789") == last;
  return alone && is_grouped(digits) && !exponent ? kUnclear : digits[last];
}

}  // namespace

void NumberStyle::observe(std::string_view cell) {
  const char mark = decimal_mark(cell);
  // 1.000.000 shows the decimal mark too: it is the other one.
  const std::string_view grouped =
      mark == kNoMark && is_grouped(numeral(cell)) ? numeral(cell) : "";
  decimal_point_ = decimal_point_ || mark == '.' || grouped.contains(",");
  decimal_comma_ = decimal_comma_ || mark == ',' || grouped.contains(".");
}

std::string NumberStyle::plain(std::string_view cell, bool whole) const {
  const std::string_view digits = numeral(cell);
  char mark = decimal_mark(cell);
  if (mark == kUnclear) {
    const char seen = digits[digits.find_last_of(".,")];
    const bool usual = (seen == ',') == (delimiter_ == ';');
    bool decimal = (seen == '.') == decimal_point_;
    if (!is_settled()) {
      decimal = usual && !whole;
      if (decimal_point_ ||
          (whole ? usual && digits.ends_with("000") && delimiter_ != ';' : !usual)) {
        refuse(
            "'{}' could be {} or {}; write it without a thousands separator, or with other than "
            "three decimals",
            cell, replace_all(std::string(digits), ",", "."),
            replace_all(std::string(digits), {&seen, 1}, ""));
      }
    }
    mark = decimal ? seen : kNoMark;
  }
  const std::size_t point = mark == kNoMark ? digits.size() : digits.rfind(mark);
  std::string number(digits.substr(0, point));
  if (is_grouped(number)) std::erase_if(number, [](char c) { return c < '0' || c > '9'; });
  if (point < digits.size()) number.append(".").append(digits.substr(point + 1));
  return number.append(cell.substr(digits.size()));
}

}  // namespace howbig
