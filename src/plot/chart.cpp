#include "plot/chart.hpp"

#include <algorithm>
#include <cmath>

namespace howbig {

std::string Curve::remarked_name() const {
  return remarks.empty() ? name : name + " (" + join(remarks, ", ") + ")";
}

void Curve::add_remarks_of(const Curve& other) {
  for (const std::string& remark : other.remarks) add_once(remarks, remark);
}

void Chart::explain(const std::string& symbol, const std::string& meaning) {
  if (!std::ranges::contains(meanings, symbol, &Pairs::value_type::first)) {
    meanings.emplace_back(symbol, meaning);
  }
}

double Axis::share(double value) const {
  return is_log ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

double Axis::at(double share) const {
  return is_log ? low * std::pow(high / low, share) : low + share * (high - low);
}

Style style_at(std::size_t place) {
  // Okabe and Ito's colours, then some of Paul Tol's.
  constexpr std::array kColours{"#0072b2", "#d55e00", "#009e73", "#000000", "#cc79a7",
                                "#e69f00", "#56b4e9", "#882255", "#999933", "#6644cc",
                                "#888888", "#117733", "#aa4499"};
  constexpr std::array<std::pair<const char*, bool>, 12> kMarks{{{"circle", false},
                                                                 {"square", true},
                                                                 {"triangle", false},
                                                                 {"diamond", true},
                                                                 {"wedge", false},
                                                                 {"star", true},
                                                                 {"circle", true},
                                                                 {"square", false},
                                                                 {"triangle", true},
                                                                 {"diamond", false},
                                                                 {"wedge", true},
                                                                 {"plus", true}}};
  constexpr std::array kDashes{"", "5,2", "1,2", "6,2,1,2", "3,3"};
  const auto [shape, is_hollow] = kMarks.at(place % kMarks.size());
  return {kColours.at(place % kColours.size()), shape, is_hollow,
          kDashes.at(place % kDashes.size())};
}

}  // namespace howbig
