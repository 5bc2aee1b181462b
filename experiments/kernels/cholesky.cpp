// Eigen's Cholesky factorisation. Making its input takes longer than factorising it, which is why
// the budget is on the reported seconds.
#include <Eigen/Cholesky>

#include "arguments.hpp"

using namespace howbig::kernel;

int main(int argc, char** argv) {
  return run_kernel(argc, argv, [](std::size_t n, SplitMix64& random) {
    return measure(random_spd(n, random), [](const Matrix& a) -> Eigen::MatrixXd {
      const auto size = static_cast<Eigen::Index>(a.rows());
      return Eigen::Map<const Eigen::MatrixXd>(a.data(), size, size).llt().matrixL();
    });
  });
}
