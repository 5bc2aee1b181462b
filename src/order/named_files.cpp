#include "order/named_files.hpp"

#include <algorithm>

#include "base/spawn.hpp"
#include "order/secrets.hpp"
#include "record/snapshot.hpp"

namespace howbig {
namespace {

// What a word or a quotation may name: k.txt in -fk.txt, @k.txt or a,k.txt; mod.py after -m.
void add_names_in(const std::string& text, Strings& names) {
  for (const char* quote : {"'", "\""}) {
    for (const std::string_view piece : split(text, quote)) names.emplace_back(piece);
  }
  std::string before;
  std::string folder;
  for (const std::string& word : script_words(text)) {
    names.push_back(word);
    if (!folder.empty()) names.push_back(fmt::format("{}/{}", folder, word));
    if (word.size() > 2 && word[0] == '-' && word[1] != '-') names.push_back(word.substr(2));
    for (const std::string_view item : split(word, ",@")) names.emplace_back(item);
    if (before == "-m") names.push_back(replace_all(word, ".", "/") + ".py");
    if (before == "cd") folder = word;
    before = word;
  }
}

// The arguments, and whatever they, --prepare and --env may name.
Strings possible_names(const Order& order) {
  Strings names = order.request.command;
  if (!names.empty()) names.erase(names.begin());
  add_names_in(join(names, "\n"), names);
  add_names_in(order.prepare.value_or(""), names);
  for (const auto& [variable, value] : order.policy.environment) add_names_in(value, names);
  if (order.is_of_files) names.emplace_back("{file}");
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

// Their files report the machine's state, and differ at every reading.
bool is_virtual(const fs::path& path) {
  const std::string& text = path.native();
  return text.starts_with("/proc/") || text.starts_with("/sys/") ||
         (text.starts_with("/dev/") && !text.starts_with("/dev/shm/"));
}

}  // namespace

Strings script_words(std::string_view script) {
  const auto words = split(script, " \t\n=;&|<>()'\"");
  return {words.begin(), words.end()};
}

Strings redirected_to(std::string_view script, bool appending) {
  Strings names;
  for (std::size_t at = script.find('>'); at != script.npos; at = script.find('>', at + 1)) {
    const bool appends = script.substr(at).starts_with(">>");
    at += appends ? 1 : 0;
    const Strings words = script_words(script.substr(at, script.find_first_of(";&\n", at) - at));
    if (!words.empty() && (appending || !appends)) names.push_back(words.front());
  }
  return names;
}

std::optional<fs::path> executable_path(const Order& order, const Bindings& bindings) {
  if (order.request.command.empty()) return {};
  return find_program(bindings.fill(order.request.command.front()),
                      order.working_directory(bindings), order.policy.environment);
}

std::vector<NamedFile> named_files(const Order& order, const Bindings& bindings) {
  const fs::path directory = order.working_directory(bindings);
  std::vector<NamedFile> files;
  const auto add = [&](NamedFile::Role role, const std::string& name, const fs::path& path) {
    const bool in_varying_cwd =
        order.varies(order.cwd) && path.native().starts_with(directory.native());
    if (!is_file(path) || is_virtual(path)) return;
    const std::string key = role == NamedFile::Role::executable
                                ? fact::kExecutable
                                : std::string(fact::kFile) + file_label(order, name);
    files.push_back({role, key, path, order.varies(name) || in_varying_cwd});
  };
  if (const auto executable = executable_path(order, bindings)) {
    add(NamedFile::Role::executable, order.request.command.front(), *executable);
  }
  for (const std::string& name : order.inputs_and_stdin()) {
    add(NamedFile::Role::input, name, order.locate(name, bindings));
  }

  const Strings redirected = redirected_to(join(order.request.command, "\n"), true);
  Strings taken = order.inputs_and_stdin();
  taken.append_range(order.output_files);
  for (const std::string& name : possible_names(order)) {
    if (std::ranges::contains(taken, name)) continue;
    const bool written = std::ranges::find(redirected, name) != redirected.end();
    add(written ? NamedFile::Role::redirection : NamedFile::Role::argument, name,
        directory / bindings.fill(name));
  }
  return files;
}

std::string file_label(const Order& order, const std::string& name) {
  const std::string home = order.request.directory + "/";
  return redact(name.substr(name.starts_with(home) ? home.size() : 0));
}

Bindings first_bindings(const Order& order) {
  return order.bind({order.problem.sizes.first()}, "/nonexistent");
}

}  // namespace howbig
