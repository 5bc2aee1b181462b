// The user's own placeholders: those that are computed from the size, and those that are varied.
#pragma once

#include <set>

#include "order/forms.hpp"

namespace howbig {

/// --let NAME=EXPRESSION
struct Formula {
  std::string name;
  std::string expression;

  std::string spelling() const { return name + "=" + replace_all(expression, " ", ""); }
};

Formula parse_formula(std::string_view text);
using Formulas = std::vector<Formula>;

/// As the target is given them. Each may use those before it. Throws UserError at any other name.
StringMap computed_at(const Formulas& formulas, Size n);
std::set<std::string, std::less<>> names_that_follow_size(const Formulas& formulas);
/// A formula that is no number at that size, or is past 2^53.
std::optional<std::string> out_of_range(const Formulas& formulas, Size n);
/// The same expression with a value in the place of a name.
std::string with_value(const std::string& expression, const std::string& name,
                       const std::string& value);

/// --vary NAME=A,B,C
struct Variable {
  std::string name;
  Strings values;
};

/// Throws UserError at a name that cannot be a placeholder, and at a value that is there twice.
Variable make_variable(std::string name, Strings values);
Variable parse_variable(std::string_view text);

/// What makes several records of one order.
struct Fan {
  std::vector<Variable> variables;
  Strings files;
};

void options(auto& each, Is<Fan> auto& fan) {
  each(fan.variables, Form<Variable>{Shape::list, "NAME=A,B,C", parse_variable},
       {Group::sizes, "vary", "one search for each value of {NAME}", Option::kPairs});
  each(fan.files, form::kFile.labelled("PATTERN"),
       {Group::sizes, "files", "no sizes: run each file, as {file}: 'bench/**/*.cnf'",
        Option::kIncidental});
}

}  // namespace howbig
