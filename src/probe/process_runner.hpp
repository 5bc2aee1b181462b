// Runs an order's probes as real processes.
#pragma once

#include <memory>

#include "order/order.hpp"
#include "probe/runner.hpp"
#include "probe/supervisor.hpp"
#include "supervisor/cgroup.hpp"

namespace howbig {

/// What the runners of one process share.
struct Launcher {
  Signals signals;
  std::unique_ptr<Delegation> delegation = Delegation::claim();
  Supervisor supervisor;
};

/// What was chosen for the target on this machine, and found there.
struct Placement {
  StringMap environment;
  std::vector<unsigned> gpus;  ///< NVML's indices.
};

std::unique_ptr<Runner> make_process_runner(Order order, Placement placement, fs::path folder,
                                            std::shared_ptr<Launcher> launcher);

}  // namespace howbig
