#include "order/spelling.hpp"

#include <algorithm>
#include <cctype>

#include "order/order.hpp"

namespace howbig {
namespace {

Strings canonical(const Option& option, Strings values) {
  for (std::string& value : values) value = option.canonical(value);
  std::ranges::sort(values);
  return values;
}

std::string shown(const Option& option, const Strings& values) {
  if (values.empty()) return "(not given)";
  return option.shape == Shape::flag ? "(given)" : join(values, " ");
}

// Only whole paths move: /a/b is no part of /a/bc or of /x/a/b.
std::string moved_paths(const std::string& text, const std::string& from, const std::string& to,
                        Syntax syntax = Syntax::plain) {
  const auto in_name = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || std::string_view("._-").contains(c);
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

std::string edited(const Option& option, const std::string& value, const Edit& edit) {
  if (option.shape != Shape::script) return edit(value, Syntax::plain);
  const std::size_t script = option.has(Option::kPairs) ? value.find('=') + 1 : 0;
  return edit(value.substr(0, script), Syntax::plain) + edit(value.substr(script), Syntax::shell);
}

Request edited(Request request, const Edit& edit) {
  for (std::string& word : request.command) word = edit(word, Syntax::plain);
  for (auto& [name, values] : request.settings) {
    const Option* option = find_option(order_options(), name);
    if (option == nullptr || option->shape < Shape::path || option->group == Group::budget) {
      continue;
    }
    for (std::string& value : values) value = edited(*option, value, edit);
  }
  return request;
}

Request without(Request request, const std::function<bool(const Option&)>& unwanted) {
  for (const Option& option : order_options()) {
    if (unwanted(option)) request.settings.erase(std::string(option.name));
  }
  return request;
}

Strings order_differences(const Request& before, const Request& after) {
  Strings differences;
  if (before.command != after.command) {
    differences.push_back(fmt::format("command: {} -> {}", format_command(before.command),
                                      format_command(after.command)));
  }
  for (const Option& option : order_options()) {
    const Strings was = before.values_of(option.name);
    const Strings is = after.values_of(option.name);
    if (option.has(Option::kIncidental) || was == is ||
        canonical(option, was) == canonical(option, is)) {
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
  return edited(std::move(request), [&](const std::string& text, Syntax syntax) {
    return moved_paths(text, old_root, new_root, syntax);
  });
}

std::string format_command(const Strings& command) {
  Strings words;
  for (const std::string& word : command) {
    const std::string filled = substitute(word, [](std::string_view name) {
      static const Pattern kPlaceholder(R"(^\w+(:0\d+)?$)");
      return kPlaceholder.matches(name) ? std::optional(Strings{"1"}) : std::nullopt;
    });
    words.push_back(shell_quote(filled) == filled ? word : shell_quote(word));
  }
  return join(words, " ");
}

}  // namespace howbig
