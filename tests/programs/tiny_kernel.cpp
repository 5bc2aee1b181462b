// A kernel whose result can be spoilt through the environment: FAULT=bit or FAULT=negate. It
// reports a time of n microseconds, so that a search for its bound always ends the same way.
#include <cmath>
#include <cstdlib>

#include <howbig/kernel.hpp>

int main(int /*argc*/, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace howbig::kernel;
  const std::size_t n = std::stoul(argv[1]);
  const std::string fault = std::getenv("FAULT") != nullptr ? std::getenv("FAULT") : "";
  SplitMix64 random(1);
  Timing timing = measure_in_place(random_vector(2 * n, random), [&](Vector& values) {
    for (double& value : values) value *= fault == "negate" ? -2 : 2;
    if (fault == "bit") values.back() = std::nextafter(values.back(), 9.0);
  });
  timing.seconds = static_cast<double>(n) * 1e-6;
  report(timing);
}
