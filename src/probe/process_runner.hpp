// Runs an order's probes as real processes.
#pragma once

#include "order/order.hpp"
#include "order/seat.hpp"
#include "probe/delegation.hpp"
#include "probe/gpu_holds.hpp"
#include "probe/runner.hpp"
#include "probe/supervisors.hpp"

namespace howbig {

/// What the runners of one process share.
struct Launcher {
  /// The executable must answer kSupervisorArgument and kHolderArgument.
  explicit Launcher(std::string executable = kOwnExecutable)
      : supervisors(executable), gpus(std::move(executable), signals) {}

  Signals signals;
  Delegation delegation;
  SupervisorPool supervisors;
  GpuHolds gpus;
};

/// Where on this machine the probes run.
struct Placement {
  std::vector<Seat> seats{1};  ///< With more probes than that, they share seats.
  std::string node{};          ///< Slurm's name for the machine, if a record has several.
};

std::unique_ptr<Runner> make_process_runner(Order order, Placement placement, fs::path folder,
                                            std::shared_ptr<Launcher> launcher);

}  // namespace howbig
