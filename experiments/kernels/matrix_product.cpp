// The product of two square matrices, row by row.
#include "arguments.hpp"

using namespace howbig::kernel;

namespace {

Matrix product(const std::array<Matrix, 2>& factors) {
  const auto& [a, b] = factors;
  Matrix c(a.rows(), b.cols());
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t k = 0; k < a.cols(); ++k) {
      const double factor = a(i, k);
      for (std::size_t j = 0; j < b.cols(); ++j) c(i, j) += factor * b(k, j);
    }
  }
  return c;
}

}  // namespace

int main(int argc, char** argv) {
  return run_kernel(argc, argv, [](std::size_t n, SplitMix64& random) {
    return measure(std::array{random_matrix(n, n, random), random_matrix(n, n, random)}, product);
  });
}
