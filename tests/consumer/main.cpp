#include <iostream>

#include <howbig/kernel.hpp>
#include <howbig/search.hpp>

int main() {  // NOLINT(bugprone-exception-escape)
  howbig::Search search({.budget = {{"cells", 1e6}}, .tolerance = 0});
  while (const auto n = search.ask()) {
    const auto cells = static_cast<double>(*n * *n);
    const auto fit = cells <= 1e6 ? howbig::Fit::fits : howbig::Fit::over;
    search.tell({.n = *n, .fit = fit, .used = {{"cells", cells}}, .limited_by = "cells"});
  }
  const auto timing = howbig::kernel::measure(2.0, [](double x) { return x * x; });
  std::cout << *search.decision().largest << " " << howbig::kernel::report_line(timing);
}
