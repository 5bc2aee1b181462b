#include "order/variables.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "base/arithmetic.hpp"

namespace howbig {
namespace {

void check_placeholder_name(const std::string& name) {
  static const RE2 kName(R"([A-Za-z_]\w{0,31})");
  static const Strings kTaken{"n", "seed", "dir", "file", "study", "secret"};
  if (!RE2::FullMatch(name, kName)) {
    refuse("'{}' cannot be a placeholder; use up to 32 letters, digits and _", printable(name));
  }
  if (std::ranges::contains(kTaken, name)) {
    refuse("{{{}}} is howbig's own; choose another name", name);
  }
}

std::map<std::string, Real> values_at(const Formulas& formulas, Size n) {
  std::map<std::string, Real> values{{"n", static_cast<Real>(n)}};
  const auto value_of = [&](const std::string& name) {
    if (!values.contains(name)) {
      refuse(
          "{} has no value; an expression may use n, what is varied, and what is computed before "
          "it",
          name);
    }
    return values.at(name);
  };
  for (const auto& [name, expression] : formulas) {
    values[name] = about("let", [&] { return evaluate(expression, value_of); });
  }
  values.erase("n");
  return values;
}

// Fifteen digits drop the error of binary fractions, so that 4.26 * 50 is 213.
std::string plain_digits(double value) {
  const double rounded = to_number(fmt::format("{:.15g}", value)).value_or(value);
  if (rounded != std::round(rounded)) return fmt::format("{}", rounded);
  return fmt::format("{:.0f}", value == std::round(value) ? value + 0.0 : rounded);
}

}  // namespace

Formula parse_formula(std::string_view text) {
  auto [name, expression] = parse_pair(text);
  name = trim(name);
  check_placeholder_name(name);
  return {std::move(name), std::move(expression)};
}

StringMap computed_at(const Formulas& formulas, Size n) {
  StringMap texts;
  for (const auto& [name, value] : values_at(formulas, n)) {
    texts[name] = plain_digits(static_cast<double>(value));
  }
  return texts;
}

std::set<std::string, std::less<>> names_that_follow_size(const Formulas& formulas) {
  std::set<std::string, std::less<>> names;
  for (const Formula& formula : formulas) {
    about("let", [&] {
      return evaluate(formula.expression, [&](const std::string& name) {
        if (name == "n" || names.contains(name)) names.insert(formula.name);
        return Real{1};
      });
    });
  }
  return names;
}

std::optional<std::string> out_of_range(const Formulas& formulas, Size n) {
  constexpr Size kLargestExact = Size{1} << 53;
  for (const auto& [name, value] : values_at(formulas, n)) {
    if (!(std::abs(value) <= static_cast<Real>(kLargestExact))) return name;
  }
  return {};
}

std::string with_value(const std::string& expression, const std::string& name,
                       const std::string& value) {
  const RE2 use(R"(\b)" + name + R"(\b)");
  if (!RE2::PartialMatch(expression, use)) return expression;
  if (!to_number(value)) {
    refuse_option("let", "it uses {}, whose value '{}' is no number", name, printable(value));
  }
  std::string filled = expression;
  RE2::GlobalReplace(&filled, use, "(" + value + ")");
  return filled;
}

Variable make_variable(std::string name, Strings values) {
  check_placeholder_name(name);
  if (values.empty()) refuse("{} has no values; give some, such as 1,2,4", name);
  for (std::set<std::string> seen; const std::string& value : values) {
    if (!seen.insert(value).second) refuse("{} has '{}' twice; keep one", name, printable(value));
  }
  return {std::move(name), std::move(values)};
}

// A value may be empty, as for a flag that is left out.
Variable parse_variable(std::string_view text) {
  const auto [name, list] = parse_pair(text);
  Strings values;
  for (std::size_t at = 0; !list.empty() && at <= list.size();) {
    const std::size_t end = std::min(list.find(',', at), list.size());
    values.emplace_back(trim(std::string_view(list).substr(at, end - at)));
    at = end + 1;
  }
  return make_variable(name, std::move(values));
}

}  // namespace howbig
