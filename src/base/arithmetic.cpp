#include "base/arithmetic.hpp"

#include <cmath>
#include <map>

#include <fmt/ranges.h>
#include <boost/spirit/home/x3.hpp>

#include "base/error.hpp"
#include "base/text.hpp"

namespace howbig {
namespace arithmetic {
namespace {

namespace x3 = boost::spirit::x3;

using Lookup = std::function<Real(const std::string&)>;

// So that the error of binary fractions does not make ceil(1.1 * 100) 111.
Real snapped(Real value) {
  constexpr Real kError = 2e-17L;
  const Real half = std::round(2 * value) / 2;
  return std::abs(value - half) <= kError * std::abs(value) ? half : value;
}

Real call(const std::string& name, const std::vector<Real>& arguments) {
  static const std::map<std::string, Real (*)(Real)> kFunctions{
      {"abs", std::fabs},    {"ceil", std::ceil},   {"exp", std::exp},
      {"floor", std::floor}, {"log", std::log},     {"log2", std::log2},
      {"log10", std::log10}, {"round", std::round}, {"sqrt", std::sqrt}};
  if (name == "min") return std::ranges::min(arguments);
  if (name == "max") return std::ranges::max(arguments);
  if (!kFunctions.contains(name)) {
    Strings known{"min", "max"};
    for (const auto& [each, function] : kFunctions) known.push_back(each);
    refuse("there is no function {}; use one of {}", name, join(known, ", "));
  }
  if (arguments.size() > 1) refuse("{} takes one argument", name);
  return kFunctions.at(name)(snapped(arguments.front()));
}

// An action that combines a rule's value so far with what has just been read.
auto fold(auto combine) {
  return [=](auto& context) { x3::_val(context) = combine(x3::_val(context), x3::_attr(context)); };
}

const auto kTake = fold([](Real, Real value) { return value; });
const auto kLookUp = [](auto& context) {
  x3::_val(context) = x3::get<Lookup>(context)(x3::_attr(context));
};
const auto kCall = fold([](Real, const auto& parts) {
  return call(boost::fusion::at_c<0>(parts), boost::fusion::at_c<1>(parts));
});

const x3::rule<class Sum, Real> kSum;
const x3::rule<class Product, Real> kProduct;
const x3::rule<class Factor, Real> kFactor;
const x3::rule<class Atom, Real> kAtom;
const auto kName = x3::rule<class Name, std::string>() =
    x3::raw[x3::lexeme[(x3::ascii::alpha | '_') >> *(x3::ascii::alnum | '_')]];

// NOLINTBEGIN(readability-identifier-naming): Spirit looks these up by name.
const auto kSum_def = kProduct[kTake] >>
                      *('+' >> kProduct[fold(std::plus())] | '-' >> kProduct[fold(std::minus())]);
const auto kProduct_def = kFactor[kTake] >>
                          *('*' >> kFactor[fold(std::multiplies())] |
                            '/' >> kFactor[fold(std::divides())] |
                            '%' >> kFactor[fold([](Real a, Real b) { return std::fmod(a, b); })]);
const auto kFactor_def = '-' >> kFactor[fold([](Real, Real value) { return -value; })] |
                         kAtom[kTake] >>
                             -((x3::lit('^') | "**") >>
                               kFactor[fold([](Real a, Real b) { return std::pow(a, b); })]);
const auto kAtom_def = (kName >> '(' >> kSum % ',' >> ')')[kCall] |
                       (kName >> !x3::lit('('))[kLookUp] | x3::long_double[kTake] |
                       '(' >> kSum[kTake] >> ')';
// NOLINTEND(readability-identifier-naming)

BOOST_SPIRIT_DEFINE(kSum, kProduct, kFactor, kAtom)

}  // namespace
}  // namespace arithmetic

Real evaluate(const std::string& expression, const arithmetic::Lookup& value_of) {
  namespace x3 = boost::spirit::x3;
  constexpr std::size_t kLongest = 200;
  if (expression.size() > kLongest) refuse("an expression has at most {} letters", kLongest);
  const bool is_ascii = std::ranges::all_of(expression, [](char c) { return (c & 0x80) == 0; });
  auto at = expression.begin();
  Real value = 0;
  if (!is_ascii ||
      !x3::phrase_parse(at, expression.end(),
                        x3::with<arithmetic::Lookup>(value_of)[arithmetic::kSum] >> x3::eoi,
                        x3::ascii::space, value)) {
    refuse("'{}' is no expression; write one like n^2, 1/n or round(4.26*n)",
           printable(expression));
  }
  return value;
}

}  // namespace howbig
