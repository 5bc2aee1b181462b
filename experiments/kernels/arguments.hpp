// The command line that the example kernels share: SIZE [SEED].
#pragma once

#include <cstdio>
#include <exception>
#include <string>

#include <howbig/kernel.hpp>

/// `kernel` takes the size and a seeded generator, and returns a Timing.
template <class Kernel>
int run_kernel(int argc, char** argv, Kernel kernel) try {
  if (argc < 2) throw std::invalid_argument("usage: KERNEL SIZE [SEED]");
  howbig::kernel::SplitMix64 random(argc > 2 ? std::stoull(argv[2]) : 1);
  howbig::kernel::report(kernel(std::stoull(argv[1]), random));
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputc('\n', stderr);
  return 1;
}
