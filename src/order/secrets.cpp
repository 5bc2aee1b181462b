#include "order/secrets.hpp"

#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>

#include "order/spelling.hpp"

namespace howbig {
namespace {

// Each has two groups: what leads up to a secret, and what follows it. A secret with a brace or a $
// in it is a placeholder or a variable, and so no secret.
const std::vector<std::unique_ptr<RE2>>& written_secrets() {
  static const auto kPatterns = [] {
    std::vector<std::unique_ptr<RE2>> patterns;
    for (const char* expression : {
             // In a URL: user:password@, and token@.
             R"((://)[^/\s:{$]*:(?:[^/\s{$]+|\d*[^\d\s{$/][^\s{$]*)(@))",
             R"((https?://)[\w.~-]{8,}(@))",
             // -u user:password, but not -u 1000:1000.
             R"(((?:^|\s)(?:-u|--user)[= ]['"]?[\w.@-]+:)\d*[^\d\s'"{$][^\s'"{$]*([\s'"]|$))",
             R"(((?:-pass(?:word|wd|phrase)[= ]|pass(?:word|wd|phrase)(?:=|['"]: ?))['"]?))"
             R"([^-\s'"&;{$\[][^\s'"&;{$]{3,}([\s'"&;]|$))",
             // Only these tokens and keys: a language model has --eos-token, and sort has --key.
             R"(((?:(?:--|[?&])(?:(?:api|auth|access|hf|client)[-_]?)?(?:token|secret)[= ]|)"
             R"((?:--|[?&])(?:api|access|secret)[-_]?key[= ]|_(?:token|secret)=|Bearer )['"]?))"
             R"(\w[\w.+~=-]{7,}([\s'"&;]|$))",
         }) {
      patterns.push_back(std::make_unique<RE2>(std::string("(?i)") + expression, RE2::Latin1));
    }
    return patterns;
  }();
  return kPatterns;
}

std::string hide_written(std::string text, std::string_view mark) {
  if (text.find_first_of("@=: ") == text.npos) return text;
  for (const auto& pattern : written_secrets()) {
    RE2::GlobalReplace(&text, *pattern, "\\1" + std::string(mark) + "\\2");
  }
  return text;
}

// Names by value. In descending order, a secret comes before any other that it starts with.
using Secrets = std::map<std::string, std::string, std::greater<>>;

const Secrets& inherited_secrets() {
  // Shorter values ("1", "true") turn up everywhere, and hide nothing.
  constexpr std::size_t kShortest = 6;
  static const Secrets kSecrets = [] {
    Secrets names;
    for (char* const* entry = environ; *entry != nullptr; ++entry) {
      const std::string_view text = *entry;
      const std::size_t equals = text.find('=');
      if (equals == text.npos || text.size() - equals <= kShortest) continue;
      const std::string_view name = text.substr(0, equals);
      const std::string value(text.substr(equals + 1));
      const bool is_login = value.contains("://") && !value.contains(" ") && value.contains("@") &&
                            hide_written(value, "") != value;
      if (looks_secret(name) || is_login) names.emplace(value, name);
    }
    return names;
  }();
  return kSecrets;
}

constexpr std::string_view kVariableMark = "secret:";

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
  for (const auto& [value, name] : inherited_secrets()) {
    text = replace_all(std::move(text), value, fmt::format("[{}]", name));
  }
  static const RE2 kCredentials("://[^/\\s]*@", RE2::Latin1);
  if (text.contains("://")) RE2::GlobalReplace(&text, kCredentials, "://");
  return hide_written(std::move(text), "[secret]");
}

std::string conceal(const std::string& text) {
  const Secrets& secrets = inherited_secrets();
  std::vector<Splice> marks;
  for (std::size_t at = 0; at < text.size() && !secrets.empty(); ++at) {
    const std::string_view rest = std::string_view(text).substr(at);
    const auto found = std::ranges::find_if(
        secrets, [&](const auto& secret) { return rest.starts_with(secret.first); });
    if (rest.starts_with("{secret")) {
      at = std::min(text.find('}', at), text.size());
    } else if (found != secrets.end()) {
      marks.push_back(
          {at, found->first.size(), {"{" + std::string(kVariableMark) + found->second + "}"}});
      at += found->first.size() - 1;
    }
  }
  return hide_written(splice(text, marks, Syntax::plain), kLostSecret);
}

Request conceal(Request request) {
  request =
      edited(std::move(request), [](const std::string& text, Syntax) { return conceal(text); });
  for (std::size_t i = 1; i < request.command.size(); ++i) {
    const std::string flag = request.command[i - 1] + "=";
    const std::string both = hide_written(flag + request.command[i], kLostSecret);
    if (flag.starts_with('-') && both.starts_with(flag)) {
      request.command[i] = both.substr(flag.size());
    }
  }
  return request;
}

Request reveal(Request request) {
  return edited(std::move(request), [](std::string text, Syntax) {
    const std::string opening = "{" + std::string(kVariableMark);
    for (std::size_t at = text.rfind(opening); at != text.npos;
         at = at > 0 ? text.rfind(opening, at - 1) : text.npos) {
      const std::size_t name = at + opening.size();
      const std::size_t end = text.find('}', name);
      const char* value =
          end != text.npos ? std::getenv(text.substr(name, end - name).c_str()) : nullptr;
      if (value != nullptr) text.replace(at, end + 1 - at, value);
    }
    return text;
  });
}

std::optional<std::string> mark_left(const Request& request) {
  static const RE2 kMark(R"((?:^|[^$])(\{secret(?::[^{}\s]+)?\}))", RE2::Latin1);
  std::optional<std::string> first;
  edited(request, [&](const std::string& text, Syntax) {
    if (std::string mark; first != kLostSecret && RE2::PartialMatch(text, kMark, &mark)) {
      first = mark;
    }
    return text;
  });
  return first;
}

}  // namespace howbig
