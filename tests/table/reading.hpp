// A table's meaning in one line, for tests to compare.
#pragma once

#include "base/error.hpp"
#include "support/sandbox.hpp"
#include "table/table.hpp"

namespace howbig::test {

inline const TableQuery kMinute{{{"time", 60}}};

/// "OPTIONS: 1=0.5 2=timeout | OPTIONS: ...", with each pass's amount of the budget's first
/// resource.
inline std::string reading(std::string_view text, const TableQuery& query = kMinute) {
  Strings all;
  for (const RunSeries& series : parse_table(text, query)) {
    Strings words;
    if (!series.options.empty()) words.push_back(series.options + ":");
    for (const Probe& probe : series.probes) {
      const double amount = probe.used()[query.budget.begin()->first];
      words.push_back(probe.outcome == Outcome::ok
                          ? fmt::format("{}={:g}", probe.n, amount)
                          : fmt::format("{}={}", probe.n, name_of(probe.outcome)));
    }
    all.push_back(join(words, " "));
  }
  return join(all, " | ");
}

using Examples = std::initializer_list<std::tuple<std::string, std::string>>;

inline void check_readings(Examples examples, const TableQuery& query = kMinute) {
  for (const auto& [text, expected] : examples) {
    INFO(text);
    std::string got;
    CHECK_NOTHROW(got = reading(text, query));
    CHECK(got == expected);
  }
}

inline void check_refusals(Examples examples, const TableQuery& query = kMinute) {
  for (const auto& [text, message] : examples) {
    INFO(text);
    CHECK_THROWS_WITH(reading(text, query), Has(message));
  }
}

}  // namespace howbig::test
