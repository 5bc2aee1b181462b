#include "order/request.hpp"

#include <algorithm>
#include <cctype>

#include "base/error.hpp"
#include "order/placeholders.hpp"
#include "order/units.hpp"

namespace howbig {
namespace {

Strings canonical(const Option& option, Strings values) {
  for (std::string& value : values) {
    if (option.value == "DURATION") value = fmt::to_string(parse_duration(value));
    if (option.value == "SHARE") value = fmt::to_string(parse_share(value));
    if (option.value == "N") value = fmt::to_string(parse_size(value));
    if (option.value == "BYTES" && !value.ends_with('%')) {
      value = fmt::to_string(parse_bytes(value));
    }
  }
  std::sort(values.begin(), values.end());
  return values;
}

std::string shown(const Option& option, const Strings& values) {
  if (values.empty()) return "(not given)";
  return option.is_flag() ? "(given)" : join(values, " ");
}

// Only whole paths move: /a/b is no part of /a/bc or of /x/a/b.
std::string moved_paths(const std::string& text, const std::string& from, const std::string& to,
                        Syntax syntax = Syntax::plain) {
  const auto in_name = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || contains("._-", {&c, 1});
  };
  std::vector<Splice> splices;
  for (std::size_t at = text.find(from); at != text.npos; at = text.find(from, at + 1)) {
    const bool after_flag = at == 2 && text[0] == '-';
    if ((at > 0 && in_name(text[at - 1]) && !after_flag) || in_name(text[at + from.size()])) {
      continue;
    }
    splices.push_back({at, from.size(), {to}});
    at += from.size() - 1;
  }
  return splice(text, splices, syntax);
}

}  // namespace

Strings Request::texts_for_target() const {
  Strings texts = command;
  for (const char* name : {"prepare", "stdin", "cwd", "env"}) {
    for (std::string& value : settings.all(name)) texts.push_back(std::move(value));
  }
  return texts;
}

std::string edit_value(std::string_view option, const std::string& value,
                       const std::function<std::string(const std::string&, Syntax)>& edit) {
  if (option != "describe") return edit(value, option == "prepare" ? Syntax::shell : Syntax::plain);
  const std::size_t script = value.find('=') + 1;
  return edit(value.substr(0, script), Syntax::plain) + edit(value.substr(script), Syntax::shell);
}

Strings order_differences(const Request& before, const Request& after) {
  Strings differences;
  if (before.command != after.command) {
    differences.push_back(fmt::format("command: {} -> {}", format_command(before.command),
                                      format_command(after.command)));
  }
  for (const Option& option : order_options()) {
    const Strings was = before.settings.all(option.name);
    const Strings is = after.settings.all(option.name);
    if (option.incidental() || was == is || canonical(option, was) == canonical(option, is)) {
      continue;
    }
    differences.push_back(
        fmt::format("--{}: {} -> {}", option.name, shown(option, was), shown(option, is)));
  }
  return differences;
}

Request relocated(Request request, const std::string& old_root, const std::string& new_root) {
  if (old_root == new_root) return request;
  if (request.directory == old_root) {
    request.directory = new_root;
  } else if (old_root.size() > 1) {
    request.directory = moved_paths(request.directory, old_root, new_root);
  }
  if (old_root.size() <= 1) return request;
  const auto move = [&](const std::string& text, Syntax syntax) {
    return moved_paths(text, old_root, new_root, syntax);
  };
  for (std::string& argument : request.command) argument = move(argument, Syntax::plain);
  for (auto& [name, values] : request.settings.values) {
    for (std::string& value : values) value = edit_value(name, value, move);
  }
  return request;
}

std::string format_command(const Strings& command) {
  Strings words;
  for (const std::string& word : command) {
    const std::string filled = Bindings{1, "1", "d"}.fill(word);
    words.push_back(shell_quote(filled) == filled ? word : shell_quote(word));
  }
  return join(words, " ");
}

}  // namespace howbig
