// Gaussian elimination with partial pivoting. It overwrites its input, so each of the three
// samples gets a copy.
#include <cmath>

#include "arguments.hpp"

using namespace howbig::kernel;

namespace {

void reduce(Matrix& a) {
  const std::size_t n = a.rows();
  for (std::size_t k = 0; k < n; ++k) {
    std::size_t pivot = k;
    for (std::size_t i = k; i < n; ++i) {
      pivot = std::abs(a(i, k)) > std::abs(a(pivot, k)) ? i : pivot;
    }
    if (pivot != k) std::swap_ranges(&a(k, 0), &a(k, 0) + n, &a(pivot, 0));
    for (std::size_t i = k + 1; i < n && a(k, k) != 0; ++i) {
      const double factor = a(i, k) / a(k, k);
      for (std::size_t j = k; j < n; ++j) a(i, j) -= factor * a(k, j);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  return run_kernel(argc, argv, [](std::size_t n, SplitMix64& random) {
    return measure_in_place(random_matrix(n, n, random), reduce, 3);
  });
}
