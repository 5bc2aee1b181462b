#include "order/condition.hpp"

#include <cstring>

#include "base/error.hpp"
#include "base/text.hpp"
#include "order/units.hpp"

namespace howbig {
namespace {

std::optional<double> magnitude(const std::string& text) {
  if (const auto number = to_number(text)) return number;
  const std::size_t unit_at = text.find_first_not_of(".0123456789");
  if (unit_at == text.npos || !to_number(text.substr(0, unit_at))) return {};
  if (!bytes_in_unit(trim(text.substr(unit_at)))) return {};
  return parse_bytes(text);
}

}  // namespace

Condition::Condition(const std::string& text) {
  const std::size_t at = text.find_first_of("=<>!");
  if (at != text.npos) {
    const std::size_t length = text[at + 1] == '=' ? 2 : 1;
    fact = trim(text.substr(0, at));
    relation = replace_all(text.substr(at, length), "==", "=");
    wanted = trim(text.substr(at + length));
  }
  if (fact.empty() || wanted.empty() || relation == "!") {
    refuse(
        "'{}' is not a condition; write it like system.governor=performance or "
        "'host.cores>=8' (in quotes, for the shell)",
        text);
  }
}

bool Condition::holds_for(const std::string& actual) const {
  // A dot on both sides is a version, in which 3.10 comes after 3.9.
  const bool versions = actual.contains(".") && wanted.contains(".") && fact.contains("version");
  const auto have = versions ? std::nullopt : magnitude(actual);
  const auto want = magnitude(wanted);
  const bool numeric = have && want;
  const double difference = numeric ? *have - *want : ::strverscmp(actual.c_str(), wanted.c_str());
  const bool equal = numeric ? difference == 0 : matches_any({wanted}, actual);
  if (relation == "!=") return !equal;
  if (equal) return relation.ends_with('=');
  return relation.starts_with(difference < 0 ? '<' : '>');
}

}  // namespace howbig
