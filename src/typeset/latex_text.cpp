#include "typeset/latex_text.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

namespace howbig {
namespace {

constexpr double kScript = 0.8;  // The size of a superscript.

std::string escape_latex_ascii(std::string_view text) {
  static const std::map<char, std::string_view> kCommands{{'\\', R"(\textbackslash{})"},
                                                          {'^', R"(\textasciicircum{})"},
                                                          {'~', R"(\textasciitilde{})"},
                                                          {'<', R"(\textless{})"},
                                                          {'>', R"(\textgreater{})"},
                                                          {'|', R"(\textbar{})"},
                                                          {'`', R"(\textasciigrave{})"},
                                                          {'"', R"(\texttt{"})"},
                                                          {'\'', R"(\textquotesingle{})"},
                                                          {'[', "{[}"},
                                                          {'*', "{*}"}};
  std::string escaped;
  for (const char c : text) {
    // An apostrophe needs no further font.
    if (c == '\'' && !escaped.empty() &&
        std::isalpha(static_cast<unsigned char>(escaped.back())) != 0) {
      escaped += c;
      continue;
    }
    if (c == '-' && escaped.ends_with('-')) escaped += "{}";  // Two would make a dash.
    if (std::string_view("&%$#_{}").contains(c)) escaped += '\\';
    escaped += kCommands.contains(c) ? kCommands.at(c) : std::string_view(&c, 1);
  }
  return escaped;
}

// pdflatex stops at a character that it has no font for; there, such a one shows its code point.
constexpr std::string_view kUnicodeMacro =
    R"(\providecommand{\howbigtext}[2]{\ifdefined\Umathcode#1\else\expandafter\howbigeach#2\relax\relax\fi})"
    "\n"
    R"(\providecommand{\howbigeach}[2]{\ifx\relax#2\else\ifcsname u8:\detokenize{#1}\endcsname#1\else{[U+#2]}\fi\expandafter\howbigeach\fi})"
    "\n";

const StringMap& symbols() {
  static const StringMap kSymbols{
      {"±", R"($\pm$)"}, {"≥", R"($\geq$)"}, {"≈", R"($\approx$)"}, {"–", "--"}, {"µ", R"($\mu$)"}};
  return kSymbols;
}

std::string escape_latex_unicode(const std::string& run) {
  if (const auto symbol = symbols().find(run); symbol != symbols().end()) return symbol->second;
  std::string pairs;
  for (std::size_t at = 0; const char32_t point : code_points(run)) {
    const std::size_t length = point < 0x800 ? 2 : (point < 0x10000 ? 3 : 4);
    pairs += fmt::format("{{{}}}{{{:04X}}}", run.substr(at, length), static_cast<unsigned>(point));
    at += length;
  }
  return fmt::format(R"(\howbigtext{{{}}}{{{}}})", run, pairs);
}

// Of the character that starts with this byte.
double ems_at(std::string_view text, std::size_t at) {
  static constexpr std::array<std::pair<std::string_view, double>, 7> kClasses{
      {{".,:;'!|[]il", 0.28},
       {"fj -", 0.34},
       {"rst()I", 0.39},
       {"0123456789aceogz/*", 0.5},
       {"bdhknpquvxy", 0.56},
       {"m%", 0.84},
       {"MW", 1.03}}};
  constexpr double kOther = 0.79;
  constexpr double kCodePoint = 5.3;  // As in [U+6A21]
  const auto byte = static_cast<unsigned char>(text[at]);
  if ((byte & 0xC0) == 0x80) return 0;
  if (text.substr(at).starts_with("–")) return 0.5;
  const auto is_next = [&](const auto& symbol) {
    return text.substr(at).starts_with(symbol.first);
  };
  if (byte > 0xC5 && std::ranges::none_of(symbols(), is_next)) return kCodePoint;
  for (const auto& [members, ems] : kClasses) {
    if (members.contains(text[at])) return ems;
  }
  return kOther;
}

// How many bytes of the text make its first line.
std::size_t first_line(std::string_view text, double room) {
  std::size_t after_blank = 0;
  std::size_t after_punctuation = 0;
  double ems = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    ems += ems_at(text, at);
    if (text[at] == ' ') {
      after_blank = at + 1;
    } else if (ems > room + 1e-6 && at > 0 && ems_at(text, at) > 0) {
      if (after_blank > 0) return after_blank;
      return after_punctuation > 0 ? after_punctuation : at;
    } else if (std::string_view("/_-=,").contains(text.substr(at, 1)) && ems > room / 3) {
      after_punctuation = at + 1;
    }
  }
  return text.size();
}

}  // namespace

std::string escape_latex(std::string_view raw) {
  const std::string text = printable(raw);
  const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
  std::string escaped;
  for (auto from = text.begin(); from != text.end();) {
    const auto to =
        std::find_if(from, text.end(), [&](char c) { return is_ascii(c) != is_ascii(*from); });
    const std::string run(from, to);
    escaped += is_ascii(*from) ? escape_latex_ascii(run) : escape_latex_unicode(run);
    from = to;
  }
  return escaped;
}

std::string_view macros_for(std::string_view escaped) {
  return escaped.contains("\\howbigtext") ? kUnicodeMacro : "";
}

double ems_of(std::string_view text) {
  double ems = 0;
  for (std::size_t at = 0; at < text.size(); ++at) ems += ems_at(text, at);
  return ems;
}

double ems_of_longest_word(std::string_view text) {
  double longest = 0;
  for (const std::string_view word : split(text, " ")) longest = std::max(longest, ems_of(word));
  return longest;
}

Strings wrap(std::string_view text, double ems) {
  Strings lines;
  do {
    const std::size_t length = first_line(text, ems);
    lines.emplace_back(trim(text.substr(0, length)));
    text.remove_prefix(length);
  } while (!text.empty());
  return lines;
}

Typeset typeset_words(std::string_view text) {
  return {escape_latex(text), ems_of(printable(text))};
}

Typeset typeset_numbers(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789";
  constexpr std::size_t kFewestGrouped = 5;
  Typeset out;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t from = std::min(text.find_first_of(kDigits, at), text.size());
    const std::size_t to = std::min(text.find_first_not_of(kDigits, from), text.size());
    const std::string_view before = text.substr(at, from - at);
    const std::string_view digits = text.substr(from, to - from);
    at = to;
    if (before == "e" || before == "e-") {
      const std::string power = fmt::format("{}{}", before.substr(1), digits);
      out += {fmt::format(R"(${{\times}}10^{{{}}}$)", power),
              1.85 + 0.55 * static_cast<double>(power.size())};
      continue;
    }
    out += before == "-" ? Typeset{"$-$", ems_of("=")} : typeset_words(before);
    for (std::size_t left = digits.size(); const char digit : digits) {
      out += {{digit}, 0.5};
      --left;
      if (left % 3 == 0 && left > 0 && digits.size() >= kFewestGrouped && before != ".") {
        out += {"\\,", 0.17};
      }
    }
  }
  return out;
}

Typeset typeset_formula(std::string_view text) {
  const std::size_t hat = text.find('^');
  return {fmt::format("${}^{{{}}}$", text.substr(0, hat), text.substr(hat + 1)),
          0.15 + ems_of(text.substr(0, hat)) + kScript * ems_of(text.substr(hat + 1))};
}

Typeset typeset_marks(std::string_view marks) {
  if (marks.empty()) return {};
  return {fmt::format(R"(\textsuperscript{{({})}})", marks),
          0.1 + kScript * (ems_of(marks) + ems_of("()"))};
}

std::string typeset_prose(std::string_view text) {
  constexpr double kLongestWord = 12;
  const std::string plain = printable(text);
  std::string out;
  std::size_t line_start = 0;
  for (const std::string_view word : split(plain, " ")) {
    Strings pieces = wrap(word, kLongestWord);
    for (std::string& piece : pieces) piece = escape_latex(piece);
    // TeX cannot read a line of any length.
    const bool is_full = out.size() - line_start > 1000;
    if (!out.empty()) out += is_full ? "\n" : " ";
    if (is_full) line_start = out.size();
    out += join(pieces, pieces.size() > 20 ? "\\allowbreak\n" : "\\allowbreak ");
  }
  return out;
}

}  // namespace howbig
