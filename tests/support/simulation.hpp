// Whole searches in virtual time.
#pragma once

#include <functional>

#include "howbig/search.hpp"
#include "support/catch.hpp"

namespace howbig::test {

struct Simulation {
  Decision verdict;
  std::vector<Trial> trials;
  double seconds = 0;
  Size highest = 0;
};

using Target = std::function<Trial(Size)>;

/// A target whose time is a function of its size, stopped at the limit.
inline Target timed(double limit, const std::function<double(double)>& seconds) {
  return [=](Size n) {
    const double took = seconds(static_cast<double>(n));
    return took > limit ? Trial{n, Fit::over, {{"time", limit}}, "time"}
                        : Trial{n, Fit::fits, {{"time", took}}};
  };
}

/// A pass at each size, with the time that a function gives it.
inline std::vector<Trial> passes_at(const std::vector<Size>& sizes,
                                    const std::function<double(double)>& seconds) {
  std::vector<Trial> trials;
  trials.reserve(sizes.size());
  for (const Size n : sizes) {
    trials.push_back({n, Fit::fits, {{"time", seconds(static_cast<double>(n))}}});
  }
  return trials;
}

inline Simulation simulate(const Problem& problem, const Target& target, std::size_t most = 400) {
  Search search(problem);
  Simulation result;
  while (const auto n = search.ask()) {
    if (search.trials().size() >= most) FAIL("the search does not end; it is at " << *n);
    if (!problem.sizes.contains(*n)) FAIL("size " << *n << " is not allowed");
    Trial trial = target(*n);
    result.seconds += trial.used.contains("time") ? trial.used.at("time") : 0;
    result.highest = std::max(result.highest, *n);
    search.tell(std::move(trial));
  }
  result.verdict = search.decision();
  result.trials = search.trials();
  return result;
}

}  // namespace howbig::test
