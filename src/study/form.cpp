#include "study/form.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "order/order.hpp"
#include "order/spelling.hpp"
#include "study/sections.hpp"

namespace howbig {
namespace {

constexpr const char* kNoWords = "[]";

enum class Spelling { flag, one, words, list, lines, table };

std::size_t section_length(const Strings& path) {
  if (path.front() == "report") return 1;
  return path.front() == "tool" || path.front() == "model" ? 2 : 0;
}

const Option* option_of(const FieldName& name) {
  const Option* own = find_option(study_keys(), name.key);
  return own != nullptr ? own : find_option(order_options(), name.key);
}

FieldName field_of(const Strings& path) {
  const std::size_t length = std::min(section_length(path), path.size());
  FieldName name{{path.begin(), path.begin() + static_cast<std::ptrdiff_t>(length)}, {}};
  if (length == path.size()) return name;
  name.key = replace_all(path[length], "_", "-");
  if (option_of(name) == nullptr) name.key = path[length];
  return name;
}

std::string placeholder_of(const FieldName& name) {
  return fmt::format("{{{}.{}}}", name.section.empty() ? "" : name.section.front(), name.key);
}

// Those that are a whole argument, or an array in any section, are typed as words.
std::set<std::string> arguments_in(const TomlEditor& file) {
  std::set<std::string> arguments;
  for (const TomlEntry& entry : file.entries()) {
    if (entry.path.back() == "command") arguments.insert_range(entry.values);
    if (entry.is_array && entry.path.size() == 3) {
      arguments.insert(placeholder_of(field_of(entry.path)));
    }
  }
  return arguments;
}

// `present` is the key's entry, if the file has one.
Spelling spelling_of(const std::set<std::string>& arguments, const FieldName& name,
                     const TomlEntry* present) {
  const Option* option = option_of(name);
  const bool is_array = present != nullptr && present->is_array;
  if (name.section == Strings{"report"}) {
    return name.key == "width" ? Spelling::one : Spelling::list;
  }
  if (name.key == "slurm" || (present != nullptr && present->is_table)) return Spelling::table;
  if (name.key == "command" || (is_array && (option == nullptr || name.key == "file"))) {
    return Spelling::words;
  }
  if (option == nullptr) {
    return arguments.contains(placeholder_of(name)) ? Spelling::words : Spelling::one;
  }
  if (option->shape == Shape::flag) return Spelling::flag;
  if (option->has(Option::kPairs) || name.key == "vary") {
    // A condition may have another sign than =.
    const bool is_condition = name.key == "require" || name.key == "warn-unless";
    return present != nullptr || is_condition ? Spelling::lines : Spelling::table;
  }
  if (option->shape == Shape::list) return Spelling::list;
  return option->has(Option::kRepeats) ? Spelling::lines : Spelling::one;
}

// Without the blanks round them, but for those of a value that the file has already.
Strings lines_of(const std::string& text, const TomlEntry* present = nullptr) {
  Strings lines;
  for (const std::string_view line : split(text, "\n")) {
    const bool is_known = present != nullptr && std::ranges::contains(present->values, line);
    if (!trim(line).empty()) lines.emplace_back(is_known ? line : trim(line));
  }
  return lines;
}

Strings spelled(Strings values, std::string (*spell)(const std::string&)) {
  std::ranges::transform(values, values.begin(), spell);
  return values;
}

// An item is quoted if it is empty, such as the absence of a flag, or has a comma or outer blanks.
std::string list_text(Strings values) {
  for (std::string& value : values) {
    if (value.empty() || value.contains(",") || trim(value) != value) {
      value = fmt::format("\"{}\"", value);
    }
  }
  return join(values, ", ");
}

Strings list_items(const std::string& text) {
  static const RE2 kItem(R"re([\s,]*(?:"([^"]*)"\s*(?:,|$)|([^\s,][^,]*)))re");
  Strings items;
  re2::StringPiece rest(text);
  for (std::string quoted, bare; RE2::Consume(&rest, kItem, &quoted, &bare);) {
    items.push_back(toml_scalar(quoted.append(trim(bare))));
  }
  return items;
}

constexpr const char* kNewline = "↵";  // Within a value that has a line to itself.

std::string pair_value_text(const TomlEntry& entry) {
  return replace_all(entry.is_array ? list_text(entry.values) : entry.values.front(), "\n",
                     kNewline);
}

// Only the lines that differ are written, so the others keep their spelling.
void set_table(TomlEditor& file, const Strings& path, std::size_t kept, const std::string& text) {
  std::map<std::string, TomlEntry> earlier;
  for (const TomlEntry& entry : file.entries()) {
    if (entry.is_table || !std::ranges::starts_with(entry.path, path)) continue;
    earlier[join({entry.path.begin() + std::ssize(path), entry.path.end()}, ".")] = entry;
  }
  if (path == Strings{"slurm"} && file.find(path) == nullptr) file.add_table(path);
  std::set<std::string> given;
  for (const std::string& line : lines_of(text)) {
    const auto [untrimmed, value] = parse_pair(line);
    const std::string name(trim(untrimmed));
    if (!given.insert(name).second) refuse("{} is there twice; choose another name", name);
    const auto known = earlier.extract(name);
    if (known && trim(pair_value_text(known.mapped())) == trim(value)) continue;
    Strings key = known ? known.mapped().path : path;
    if (!known) key.push_back(name);
    if (path.back() == "vary" || (known && known.mapped().is_array)) {
      file.set_array(key, list_items(value));
    } else {
      file.set(key, toml_scalar(replace_all(std::string(trim(value)), kNewline, "\n")));
    }
  }
  for (const auto& [name, entry] : earlier) file.remove(entry.path, kept);
}

}  // namespace

std::map<Strings, StringMap> fields_of(const TomlEditor& file) {
  const std::set<std::string> arguments = arguments_in(file);
  std::map<Strings, StringMap> sections;
  for (const TomlEntry& entry : file.entries()) {
    const FieldName name = field_of(entry.path);
    if (entry.is_table || name.key.empty()) continue;
    std::string& text = sections[name.section][name.key];
    const Strings inner(entry.path.begin() + std::ssize(name.section) + 1, entry.path.end());
    if (!inner.empty()) {
      text += fmt::format("{}{}={}", text.empty() ? "" : "\n", join(inner, "."),
                          pair_value_text(entry));
      continue;
    }
    const Spelling spelling = spelling_of(arguments, name, &entry);
    text = join(entry.values, "\n");
    if (spelling == Spelling::words) {
      text = entry.values.empty() ? kNoWords : format_command(entry.values);
    }
    if (spelling == Spelling::list && entry.is_array) text = list_text(entry.values);
  }
  return sections;
}

void set_field(TomlEditor& file, const FieldName& name, const std::string& text) {
  Strings path = name.section;
  path.push_back(replace_all(name.key, "-", "_"));
  if (file.find(path) == nullptr) path.back() = name.key;
  if (trim(text).empty()) return file.remove(path, name.section.size());
  if (!name.section.empty() && file.find(name.section) == nullptr) file.add_table(name.section);
  const TomlEntry* present = file.find(path);
  // One value stays as the file has it: alone, or in an array.
  const auto set_some = [&](const Strings& values, bool is_array) {
    if (present != nullptr) is_array = present->is_array;
    is_array || values.size() != 1 ? file.set_array(path, values) : file.set(path, values.front());
  };
  switch (spelling_of(arguments_in(file), name, present)) {
    case Spelling::flag:
      return file.set(path, "true");
    case Spelling::one:
      return file.set(path, toml_scalar(std::string(trim(text))));
    case Spelling::words:
      if (trim(text) == kNoWords) return file.set_array(path, {});
      return name.key == "command" ? file.set_array(path, spelled(shell_words(text), toml_string))
                                   : set_some(spelled(shell_words(text), toml_scalar), false);
    case Spelling::list:
      return set_some(list_items(text), true);
    case Spelling::lines:
      return set_some(spelled(lines_of(text, present), toml_string), false);
    case Spelling::table:
      return set_table(file, path, name.section.size(), text);
  }
}

std::optional<FieldName> field_on_line(const TomlEditor& file, std::size_t line) {
  std::optional<FieldName> found;
  for (const TomlEntry& entry : file.entries()) {
    if (entry.where.line == line) found = field_of(entry.path);
  }
  return found;
}

std::set<std::string> keys_asked_of(const std::string& kind, const std::string& text) {
  std::set<std::string> keys;
  for (const std::string& name : placeholders_in(text)) {
    const std::string key = name.starts_with(kind + ".") ? name.substr(kind.size() + 1) : "";
    if (!key.empty() && key != "name") keys.insert(key.substr(0, key.find('.')));
  }
  return keys;
}

}  // namespace howbig
