// Runs an order's probes as real processes.
#pragma once

#include "order/order.hpp"
#include "probe/delegation.hpp"
#include "probe/runner.hpp"
#include "probe/supervisors.hpp"

namespace howbig {

/// What the runners of one process share.
struct Launcher {
  /// Given kSupervisorArgument, the executable must call serve().
  explicit Launcher(std::string executable = kOwnExecutable) : supervisors(std::move(executable)) {}

  Signals signals;
  Delegation delegation;
  SupervisorPool supervisors;
};

/// What was chosen for the target on this machine, and found there.
struct Placement {
  StringMap environment;
  std::vector<unsigned> gpus;  ///< NVML's indices.
};

std::unique_ptr<Runner> make_process_runner(Order order, Placement placement, fs::path folder,
                                            std::shared_ptr<Launcher> launcher);

}  // namespace howbig
