#include "order/splice.hpp"

#include <deque>

#include "base/error.hpp"

namespace howbig {
namespace {

// Follows a script's quoting, to know how a variable is written at each place. If it is ever wrong
// the variable's name shows instead of its value; the value is never parsed.
class Quoting {
 public:
  enum class Within {
    command,
    backticks,
    double_quotes,
    single_quotes,
    dollar_quotes,
    comment,
    document,
    literal_document
  };

  explicit Quoting(std::string_view script) : script_(script) {}

  /// Places must be asked for in ascending order.
  Within at(std::size_t place) {
    while (at_ < place) step();
    return open_.back();
  }

 private:
  using enum Within;

  struct Document {
    std::string ending;
    bool literal;
  };

  bool take(std::string_view token) {
    if (!script_.substr(at_).starts_with(token)) return false;
    at_ += token.size();
    return true;
  }

  bool opens(std::string_view token, Within within) {
    return take(token) && (open_.push_back(within), true);
  }

  bool closes(std::string_view token) {
    return open_.size() > 1 && take(token) && (open_.pop_back(), true);
  }

  bool escapes() { return take("\\") && (++at_, true); }

  bool in_expansion() { return escapes() || opens("$(", command) || opens("`", backticks); }

  bool in_command() {
    const bool starts_word =
        at_ == 0 || std::string_view(" \t\n;&|(").contains(script_.substr(at_ - 1, 1));
    return in_expansion() || opens("$'", dollar_quotes) || opens("'", single_quotes) ||
           opens("\"", double_quotes) || (starts_word && opens("#", comment)) ||
           opens("(", command) || (open_.back() == command && closes(")")) || take("<<<") ||
           announces_document() || begins_document();
  }

  bool announces_document() {
    if (!take("<<")) return false;
    take("-");
    const std::size_t from = std::min(script_.find_first_not_of(" \t", at_), script_.size());
    const std::size_t to = std::min(script_.find_first_of(" \t\n;&|<>()", from), script_.size());
    std::string ending(script_.substr(from, to - from));
    const bool literal =
        std::erase_if(ending, [](char c) { return std::string_view("'\"\\").contains(c); }) > 0;
    // In arithmetic, << is a shift, and no line closes it.
    if (end_of_document(to, ending) != script_.npos) announced_.push_back({ending, literal});
    at_ = to;
    return true;
  }

  std::size_t end_of_document(std::size_t from, std::string_view ending) const {
    for (from = script_.find('\n', from); from != script_.npos;) {
      const std::size_t next = script_.find('\n', from + 1);
      if (trim(script_.substr(from, next - from)) == ending) return std::min(next, script_.size());
      from = next;
    }
    return from;
  }

  bool begins_document() {
    if (announced_.empty() || script_[at_] != '\n') return false;
    document_end_ = end_of_document(at_, announced_.front().ending);
    open_.push_back(announced_.front().literal ? literal_document : document);
    announced_.pop_front();
    ++at_;
    return true;
  }

  bool ends_if(bool condition) { return condition && (open_.pop_back(), true); }

  bool takes_syntax() {
    switch (open_.back()) {
      case command:
        return in_command();
      case backticks:
        return closes("`") || in_command();
      case double_quotes:
        return closes("\"") || in_expansion();
      case single_quotes:
        return closes("'");
      case dollar_quotes:
        return closes("'") || escapes();
      case comment:
        return ends_if(script_[at_] == '\n');
      case document:
        return ends_if(at_ >= document_end_) || in_expansion();
      case literal_document:
        return ends_if(at_ >= document_end_);
    }
    return false;
  }

  void step() {
    if (!takes_syntax()) ++at_;
  }

  std::string_view script_;
  std::size_t at_ = 0;
  std::vector<Within> open_{command};
  std::deque<Document> announced_;
  std::size_t document_end_ = 0;
};

class Script {
 public:
  explicit Script(std::string_view text) : text_(text), quoting_(text) {}

  std::string stand_in(const std::string& word, std::size_t place) {
    if (shell_quote(word) == word) return word;
    switch (quoting_.at(place)) {
      case Quoting::Within::single_quotes:
        return fmt::format(R"('"${}"')", variable_for(word));
      case Quoting::Within::dollar_quotes:
        return fmt::format(R"('"${}"$')", variable_for(word));
      case Quoting::Within::literal_document:
        if (word.contains("\n")) {
          refuse("a value of several lines cannot go in a quoted here-document");
        }
        return word;
      default:  // This form is one word both inside double quotes and outside them.
        return fmt::format(R"(${{{0}+"${0}"}})", variable_for(word));
    }
  }

  const std::string& assignments() const { return assignments_; }

 private:
  const std::string& variable_for(const std::string& word) {
    std::string& name = variables_[word];
    if (!name.empty()) return name;
    do {
      name = fmt::format("howbig_{}", ++count_);
    } while (text_.contains(name));
    assignments_ += fmt::format("{}={}; ", name, shell_quote(word));
    return name;
  }

  std::string_view text_;
  Quoting quoting_;
  StringMap variables_;
  std::string assignments_;
  int count_ = 0;
};

}  // namespace

std::string splice(std::string_view text, const std::vector<Splice>& splices, Syntax syntax) {
  Script script(text);
  std::string result;
  std::size_t from = 0;
  for (auto [at, length, words] : splices) {
    if (syntax == Syntax::shell) {
      for (std::string& word : words) word = script.stand_in(word, at);
    }
    result.append(text.substr(from, at - from)).append(join(words, " "));
    from = at + length;
  }
  return script.assignments() + result.append(text.substr(from));
}

}  // namespace howbig
