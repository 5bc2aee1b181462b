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
void move_paths(std::string& text, const std::string& from, const std::string& to) {
  const auto in_name = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || contains("._-", {&c, 1});
  };
  for (std::size_t at = text.find(from); at != text.npos; at = text.find(from, at + 1)) {
    const bool after_flag = at == 2 && text[0] == '-';
    if ((at > 0 && in_name(text[at - 1]) && !after_flag) || in_name(text[at + from.size()])) {
      continue;
    }
    text.replace(at, from.size(), to);
    at += to.size() - 1;
  }
}

}  // namespace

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
    move_paths(request.directory, old_root, new_root);
  }
  if (old_root.size() <= 1) return request;
  for (std::string& argument : request.command) move_paths(argument, old_root, new_root);
  for (auto& [name, values] : request.settings.values) {
    for (std::string& value : values) move_paths(value, old_root, new_root);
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
