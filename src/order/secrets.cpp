#include "order/secrets.hpp"

#include <re2/re2.h>
#include <unistd.h>

#include "base/text.hpp"

namespace howbig {
namespace {

// In descending order, a secret comes before any other that it starts with.
using Secrets = std::map<std::string, std::string, std::greater<>>;

Secrets inherited_secrets() {
  // Shorter values ("1", "true") turn up everywhere, and hide nothing.
  constexpr std::size_t kShortest = 6;
  Secrets marks;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals == text.npos || text.size() - equals <= kShortest) continue;
    const std::string_view name = text.substr(0, equals);
    if (looks_secret(name)) marks.emplace(text.substr(equals + 1), "[" + std::string(name) + "]");
  }
  return marks;
}

}  // namespace

// Short words count only when whole: TOKENIZERS_PARALLELISM and MAX_TOKENS are no secrets.
bool looks_secret(std::string_view variable_name) {
  static const RE2 kSecret(
      "(?i)secret|passw|passphrase|credential|(token|[_.-]key|(api|access|private)_?key|cookie)"
      "([_.-]|$)|^key$|(^|[_.-])(pass|auth|pat|dsn)$|[_.-]pwd$|authorization");
  return RE2::PartialMatch(std::string(variable_name), kSecret);
}

std::string redact(std::string text) {
  if (text.empty()) return text;
  static const Secrets kSecrets = inherited_secrets();
  for (const auto& [value, mark] : kSecrets) {
    text = replace_all(std::move(text), value, mark);
  }
  static const RE2 kCredentials("://[^/\\s]*@", RE2::Latin1);
  if (contains(text, "://")) RE2::GlobalReplace(&text, kCredentials, "://");
  return text;
}

}  // namespace howbig
