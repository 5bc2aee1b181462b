#include "base/toml_editor.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <ranges>

#include "base/json.hpp"

namespace howbig {
namespace {

std::string dotted(const Strings& path, std::size_t from = 0) {
  static const RE2 kBare(R"([\w-]+)");
  Strings parts;
  for (std::size_t i = from; i < path.size(); ++i) {
    parts.push_back(RE2::FullMatch(path[i], kBare) ? path[i] : toml_string(path[i]));
  }
  return join(parts, ".");
}

}  // namespace

// JSON's escapes are TOML's too. A pattern reads better without any.
std::string toml_string(const std::string& text) {
  const bool is_plain = printable(text, true) == text;
  if (is_plain && text.contains('\n') && !text.contains("'''") && !text.ends_with('\'')) {
    return "'''\n" + text + "'''";
  }
  const bool is_literal =
      is_plain && text.find_first_of("\\\"") != text.npos && text.find_first_of("'\n") == text.npos;
  return is_literal ? "'" + text + "'" : dump(text);
}

std::string toml_scalar(const std::string& text) {
  const auto integer = to_integer(text);
  const auto number = text.contains(".") ? to_number(text) : std::nullopt;
  const bool reads_back =
      integer ? std::to_string(*integer) == text : number && fmt::to_string(*number) == text;
  return reads_back || text == "true" || text == "false" ? text : toml_string(text);
}

TomlEditor::TomlEditor(std::string text) : text_(std::move(text)) {
  if (!text_.empty() && !text_.ends_with('\n')) text_ += '\n';
  apply({});
}

// They must be in the order of the text.
void TomlEditor::apply(const Splices& splices) {
  std::string changed;
  std::size_t copied = 0;
  for (const auto& [stretch, replacement] : splices) {
    changed += Stretch{copied, std::max(copied, stretch.begin)}.of(text_) + replacement;
    copied = std::max(copied, stretch.end);
  }
  changed += text_.substr(copied);
  entries_ = parse_toml(changed, "");
  text_ = std::move(changed);
  statements_ = toml_statements(text_);
}

const TomlEntry* TomlEditor::find(const Strings& path) const {
  const auto found = std::ranges::find(entries_, path, &TomlEntry::path);
  return found != entries_.end() ? &*found : nullptr;
}

const TomlStatement* TomlEditor::pair_at(const Strings& path) const {
  const auto found = std::ranges::find(statements_, path, &TomlStatement::path);
  return found != statements_.end() && found->value ? &*found : nullptr;
}

std::size_t TomlEditor::line_start(std::size_t offset) const {
  return offset == 0 ? 0 : text_.rfind('\n', offset - 1) + 1;
}

std::size_t TomlEditor::next_line(std::size_t offset) const { return text_.find('\n', offset) + 1; }

// Those that open the file are about the file.
std::size_t TomlEditor::start_with_comments(const TomlStatement& header) const {
  const std::size_t own = line_start(header.key.begin);
  const std::size_t floor = &header == statements_.data() ? 0 : (&header - 1)->end();
  std::size_t start = own;
  while (start > 0 && line_start(start - 1) >= floor &&
         trim(Stretch{line_start(start - 1), start}.of(text_)).starts_with('#')) {
    start = line_start(start - 1);
  }
  return start == 0 ? own : start;
}

std::size_t TomlEditor::end_of_block(const TomlStatement& header) const {
  const TomlStatement* last = &header;
  while (last != &statements_.back() && (last + 1)->value) ++last;
  return next_line(last->end());
}

// Those between an array's items, as whole lines.
std::string TomlEditor::comments_within(const TomlStatement& pair) const {
  if (pair.is_inline_table || text_[pair.value->begin] != '[') return {};
  std::string gaps;
  std::size_t from = pair.value->begin;
  for (const auto& [path, item] : pair.members) {
    gaps += Stretch{std::exchange(from, item.end), item.begin}.of(text_);
  }
  gaps += Stretch{from, pair.value->end}.of(text_);
  std::string comments;
  for (const std::string_view line : split(gaps, "\n")) {
    if (line.contains("#")) comments += std::string(line.substr(line.find('#'))) + "\n";
  }
  return comments;
}

// Turns each inline table that holds the path into dotted keys, a line each.
void TomlEditor::unfold_around(const Strings& path) {
  for (;;) {
    const auto table = std::ranges::find_if(statements_, [&](const TomlStatement& statement) {
      return statement.is_inline_table && !statement.members.empty() && statement.path != path &&
             std::ranges::starts_with(path, statement.path);
    });
    if (table == statements_.end()) return;
    Strings lines;
    for (const auto& [inner, value] : table->members) {
      lines.push_back(
          fmt::format("{}.{} = {}", table->key.of(text_), dotted(inner), value.of(text_)));
    }
    apply({{{table->key.begin, table->end()}, join(lines, "\n")}});
  }
}

// Under the nearest header: after its last key that is most akin.
void TomlEditor::insert(const Strings& path, const std::string& value) {
  const TomlStatement* header = nullptr;
  for (const TomlStatement& statement : statements_) {
    if (statement.is_inline_table &&
        std::ranges::starts_with(path, statement.path)) {  // An empty one.
      return apply({{{statement.key.begin, statement.end()},
                     dotted(path, statement.inherited) + " = " + value}});
    }
    if (!statement.value && std::ranges::starts_with(path, statement.path) &&
        (header == nullptr || statement.path.size() > header->path.size())) {
      header = &statement;
    }
  }
  const std::string line =
      dotted(path, header != nullptr ? header->path.size() : 0) + " = " + value;
  const TomlStatement* before = header;
  std::ptrdiff_t most_shared = 0;
  const auto first =
      statements_.begin() + (header != nullptr ? header - statements_.data() + 1 : 0);
  for (auto pair = first; pair != statements_.end() && pair->value; ++pair) {
    const auto shared = std::ranges::mismatch(path, pair->path).in1 - path.begin();
    if (shared >= most_shared) std::tie(before, most_shared) = std::pair(&*pair, shared);
  }
  const bool opens_file = before == nullptr && !statements_.empty();
  std::size_t at = before != nullptr ? next_line(before->end()) : text_.size();
  if (opens_file) at = start_with_comments(statements_.front());
  apply({{{at, at}, line + (opens_file ? "\n\n" : "\n")}});
}

void TomlEditor::set(const Strings& path, const std::string& value) {
  unfold_around(path);
  const TomlStatement* pair = pair_at(path);
  if (pair == nullptr) return insert(path, value);
  const std::size_t line = line_start(pair->key.begin);
  apply({{{line, line}, comments_within(*pair)}, {*pair->value, value}});
}

// An item that means what it did keeps its spelling.
void TomlEditor::set_array(const Strings& path, Strings items) {
  unfold_around(path);
  const TomlStatement* pair = pair_at(path);
  const auto as_array = [&] { return "[" + join(items, ", ") + "]"; };
  if (pair == nullptr || !find(path)->is_array) return set(path, as_array());
  const Strings& earlier = find(path)->values;
  const Strings meant = parse_toml("a = " + as_array(), "").front().values;
  for (const auto& [item, value] : std::views::zip(items, meant)) {
    const auto same = std::ranges::find(earlier, value);
    if (same != earlier.end()) {
      item = (pair->members.begin() + (same - earlier.begin()))->second.of(text_);
    }
  }
  if (items.size() != earlier.size()) return set(path, as_array());
  Splices splices;
  for (const auto& [member, item, before, after] :
       std::views::zip(pair->members, items, earlier, meant)) {
    if (before != after) splices.emplace_back(member.second, item);
  }
  apply(splices);
}

void TomlEditor::remove(const Strings& path, std::size_t kept) {
  if (find(path) == nullptr) return;
  unfold_around(path);
  const Strings table(path.begin(), path.begin() + static_cast<std::ptrdiff_t>(kept));
  bool needs_stand_in =
      kept > 0 && std::ranges::none_of(statements_, [&](const TomlStatement& other) {
        return std::ranges::starts_with(other.path, table) &&
               !std::ranges::starts_with(other.path, path);
      });
  Splices splices;
  for (const TomlStatement& statement : statements_) {
    if (!std::ranges::starts_with(statement.path, path) || statement.inherited >= path.size()) {
      continue;
    }
    if (std::exchange(needs_stand_in, false)) {
      const std::string key = dotted(table, statement.inherited);
      splices.push_back(
          statement.value
              ? Splices::value_type{{statement.key.begin, statement.end()}, key + " = {}"}
              : Splices::value_type{{statement.key.begin, end_of_block(statement)},
                                    "[" + key + "]\n"});
      continue;
    }
    if (!statement.value) {
      const std::size_t end = text_.find_first_not_of('\n', end_of_block(statement));
      splices.push_back({{start_with_comments(statement), std::min(end, text_.size())}, ""});
      continue;
    }
    const std::size_t end = next_line(statement.end());
    const std::string remark(trim(Stretch{statement.end(), end}.of(text_)));
    splices.push_back({{line_start(statement.key.begin), end},
                       comments_within(statement) + (remark.empty() ? "" : remark + "\n")});
  }
  apply(splices);
  while (text_.ends_with("\n\n")) text_.pop_back();
}

void TomlEditor::rename(const Strings& path, const std::string& name) {
  if (find(path) == nullptr) return;
  unfold_around(path);
  Splices splices;
  for (const TomlStatement& statement : statements_) {
    if (!std::ranges::starts_with(statement.path, path) || statement.inherited >= path.size()) {
      continue;
    }
    Strings renamed = statement.path;
    renamed[path.size() - 1] = name;
    const std::string key = dotted(renamed, statement.inherited);
    splices.emplace_back(statement.key, statement.value ? key : "[" + key + "]");
  }
  apply(splices);
}

void TomlEditor::add_table(const Strings& path) {
  unfold_around(path);
  if (pair_at({path.front()}) != nullptr) return set(path, "{}");
  std::size_t at = text_.size();
  for (const TomlStatement& statement : statements_) {
    if (!statement.value && statement.path.front() == path.front()) at = end_of_block(statement);
  }
  apply({{{at, at}, fmt::format("{}[{}]\n", at == 0 ? "" : "\n", dotted(path))}});
}

}  // namespace howbig
