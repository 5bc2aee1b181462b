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

}  // namespace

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
