#include "order/python_command.hpp"

#include <algorithm>

#include "order/named_files.hpp"

namespace howbig {

std::optional<PythonCommand> split_python(const Strings& words) {
  static const Pattern kPython(R"(^(.*/)?(python|pypy)[\d.]*t?$|^--?python3?$)");  // Sage's too.
  static const Pattern kOptions("^-([bBdEIOPqsSuv]*)($|[cmWX])");
  auto word =
      std::ranges::find_if(words, [](const std::string& text) { return kPython.matches(text); });
  if (word == words.end()) return {};
  PythonCommand command{{words.begin(), ++word}, {}};
  for (; command.program.empty() && word != words.end() && word->starts_with('-'); ++word) {
    if (*word == "-" || !kOptions.matches(*word)) return {};
    const std::string flags(kOptions.capture(*word));
    if (!flags.empty()) command.interpreter.push_back("-" + flags);
    const std::string option = word->substr(1 + flags.size());
    if (option.empty()) continue;
    if (option.size() == 1 && ++word == words.end()) return {};
    Strings& part = option[0] == 'c' || option[0] == 'm' ? command.program : command.interpreter;
    part.insert(part.end(), {{'-', option[0]}, option.size() == 1 ? *word : option.substr(1)});
  }
  command.program.insert(command.program.end(), word, words.end());
  return command.program.empty() ? std::nullopt : std::optional(command);
}

std::optional<PythonCommand> python_command(const Order& order, const Bindings& bindings) {
  Strings words;
  for (const std::string& word : order.request.command) words.push_back(bindings.fill(word));
  if (auto command = split_python(words)) return command;
  const auto path = executable_path(order, bindings);
  const std::string start = path ? read_file(*path, 256).value_or("") : "";
  if (!start.starts_with("#!")) return {};
  if (!words.front().contains("/")) words.front() = *path;
  const auto first_line = split(std::string_view(start).substr(2, start.find('\n') - 2), " \t");
  words.insert(words.begin(), first_line.begin(), first_line.end());
  return split_python(words);
}

}  // namespace howbig
