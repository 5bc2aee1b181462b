// Text for LaTeX, and how wide it will be. Widths are in ems of Computer Modern, as the fonts of
// other classes are narrower.
#pragma once

#include "base/text.hpp"

namespace howbig {

std::string escape_latex(std::string_view raw);
/// The macros that escaped text uses, if it uses any.
std::string_view macros_for(std::string_view escaped);

double ems_of(std::string_view text);
double ems_of_longest_word(std::string_view text);
/// Breaks at blanks, or else after punctuation, or else anywhere.
Strings wrap(std::string_view text, double ems);

struct Typeset {
  std::string latex{};
  double ems = 0;

  Typeset& operator+=(const Typeset& more) {
    latex += more.latex;
    ems += more.ems;
    return *this;
  }
};

Typeset typeset_words(std::string_view text);
/// For text of our own, in which 3.1e9 is a number. Long ones get their digits grouped.
Typeset typeset_numbers(std::string_view text);
/// "n^2.0"
Typeset typeset_formula(std::string_view text);
/// In parentheses, or they would pass for an exponent.
Typeset typeset_marks(std::string_view marks);
/// For a paragraph, whose long words may then be broken.
std::string typeset_prose(std::string_view text);

}  // namespace howbig
