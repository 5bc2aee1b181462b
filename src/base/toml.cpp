#include "base/toml.hpp"

// toml++ 3.3 asserts, or in a release build assumes, things that a malformed key makes untrue, just
// before it reports that key properly. This turns off both.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "base/error.hpp"

namespace howbig {
namespace {

constexpr std::size_t kDeepest = 16;
constexpr std::size_t kLongestKey = 1024;

// The parser recurses once for each part of a dotted key, without a limit of its own.
void refuse_endless_key(std::string_view text, const std::string& file_name) {
  static const RE2 kEndless(
      R"re((?m)((?:^|[\[{,])[ \t]*(?:(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*\.[ \t]*){64}))re",
      RE2::Latin1);
  re2::StringPiece key;
  if (!RE2::PartialMatch({text.data(), text.size()}, kEndless, &key)) return;
  const auto line = static_cast<std::size_t>(1 + std::count(text.data(), key.data(), '\n'));
  refuse_at({file_name, line, 1}, "a key has more than the limit of {} parts", kDeepest);
}

Place place(const std::string& file_name, const toml::source_position& position) {
  return {file_name, position.line, position.column};
}

std::string value_text(const toml::node& node, const Place& where) {
  if (node.is_table() || node.is_array()) {
    refuse_at(where, "an array may hold only text and numbers");
  }
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_floating_point()) return fmt::to_string(number->get());
  if (const auto* integer = node.as_integer()) return fmt::to_string(integer->get());
  std::ostringstream printed;
  node.visit([&](const auto& value) { printed << value; });
  return printed.str();
}

void flatten(const toml::table& table, const Strings& path, const std::string& file_name,
             std::multimap<toml::source_position, TomlEntry>& entries) {
  for (const auto& [key, node] : table) {
    TomlEntry entry{
        path, {}, node.is_table(), node.is_array(), place(file_name, key.source().begin)};
    entry.path.emplace_back(key.str());
    if (entry.path.size() > kDeepest || join(entry.path, ".").size() > kLongestKey) {
      refuse_at(entry.where, "a key has more than the limit of {} parts or {} bytes", kDeepest,
                kLongestKey);
    }
    if (const auto* array = node.as_array()) {
      for (const toml::node& item : *array) entry.values.push_back(value_text(item, entry.where));
    } else if (!entry.is_table) {
      entry.values.push_back(value_text(node, entry.where));
    }
    entries.emplace(key.source().begin, entry);
    if (entry.is_table) flatten(*node.as_table(), entry.path, file_name, entries);
  }
}

class StatementFinder {
 public:
  explicit StatementFinder(const std::string& text) : text_(text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (at == 0 || text[at - 1] == '\n') lines_.push_back(letters_.size());
      if ((text[at] & 0xC0) != 0x80) letters_.push_back(at);
    }
    letters_.push_back(text.size());
    visit(toml::parse(text), {});
  }

  std::vector<TomlStatement> statements() && {
    std::vector<TomlStatement> all;
    std::size_t inherited = 0;
    for (auto& [offset, statement] : found_) {
      statement.inherited = statement.value ? inherited : 0;
      if (!statement.value) inherited = statement.path.size();
      all.push_back(std::move(statement));
    }
    return all;
  }

 private:
  // The parser counts columns in code points.
  std::size_t offset(const toml::source_position& position) const {
    return letters_.at(lines_.at(position.line - 1) + position.column - 1);
  }
  Stretch stretch(const toml::node& node) const {
    return {offset(node.source().begin), offset(node.source().end)};
  }
  // A dotted key within an inline table makes a table that has no braces of its own.
  bool has_braces(const toml::node& node) const {
    return node.is_table() && text_[offset(node.source().begin)] == '{';
  }

  void visit(const toml::table& table, const Strings& above) {
    static const RE2 kHeader(R"re((\[(?:[^\]"']|"(?:[^"\\]|\\.)*"|'[^']*')*\]))re");
    for (const auto& [key, node] : table) {
      Strings path = above;
      path.emplace_back(key.str());
      const std::size_t begin = offset(node.source().begin);
      if (!node.is_table() || has_braces(node)) {
        found_[begin] = pair(path, node);
        continue;
      }
      // The tables that a header implies begin where it does, and the deepest comes last.
      if (re2::StringPiece rest(text_.data() + begin, text_.size() - begin), header;
          RE2::Consume(&rest, kHeader, &header)) {
        found_[begin] = {.path = path, .key = {begin, begin + header.size()}};
      }
      visit(*node.as_table(), path);
    }
  }

  TomlStatement pair(const Strings& path, const toml::node& node) const {
    const Stretch value = stretch(node);
    const std::size_t line = text_.rfind('\n', value.begin) + 1;
    const std::size_t sign = text_.rfind('=', value.begin);
    TomlStatement statement{
        .path = path,
        .key = {text_.find_first_not_of(" \t", line), text_.find_last_not_of(" \t", sign - 1) + 1},
        .value = value,
        .is_inline_table = node.is_table()};
    if (node.is_table()) add_members(*node.as_table(), {}, statement);
    if (const toml::array* items = node.as_array()) {
      for (const toml::node& item : *items) {
        statement.members.emplace_back(Strings(), stretch(item));
      }
    }
    std::ranges::sort(statement.members, {},
                      [](const auto& member) { return member.second.begin; });
    return statement;
  }

  void add_members(const toml::table& table, const Strings& above, TomlStatement& statement) const {
    for (const auto& [key, node] : table) {
      Strings path = above;
      path.emplace_back(key.str());
      if (node.is_table() && !has_braces(node)) {
        add_members(*node.as_table(), path, statement);
      } else {
        statement.members.emplace_back(path, stretch(node));
      }
    }
  }

  const std::string& text_;
  std::vector<std::size_t> letters_;  // Their offsets.
  std::vector<std::size_t> lines_;    // Their first letters.
  std::map<std::size_t, TomlStatement> found_;
};

}  // namespace

std::vector<TomlStatement> toml_statements(const std::string& text) {
  return StatementFinder(text).statements();
}

std::vector<TomlEntry> parse_toml(std::string_view text, const std::string& file_name) {
  refuse_endless_key(text, file_name);
  std::multimap<toml::source_position, TomlEntry> by_position;
  try {
    flatten(toml::parse(text), {}, file_name, by_position);
  } catch (const toml::parse_error& error) {
    refuse_at(place(file_name, error.source().begin), "{}", error.description());
  }
  std::vector<TomlEntry> entries;
  for (auto& [position, entry] : by_position) entries.push_back(std::move(entry));
  return entries;
}

}  // namespace howbig
