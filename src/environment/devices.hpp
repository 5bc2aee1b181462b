// Matches the CPUs, GPUs and memory that an order asks for with what this machine has.
#pragma once

#include <vector>

#include "base/nvml.hpp"
#include "order/order.hpp"

namespace howbig {

inline constexpr const char* kVisibleGpus = "CUDA_VISIBLE_DEVICES";
/// By default CUDA numbers the fastest device first, and would disagree with NVML.
inline constexpr std::pair kGpusInBusOrder{"CUDA_DEVICE_ORDER", "PCI_BUS_ID"};

struct Devices {
  std::vector<Gpu> gpus;  ///< Those that the target can use.
  StringMap environment;  ///< The policy's variables, and those that select the GPUs.
};

/// Throws UserError if the order asks for something that the machine lacks.
Devices claim_devices(const Policy& policy, bool needs_gpu);

/// parse_order(), with a budget such as 90% taken of what this machine has, and with the secrets
/// that a record left out taken from the environment.
Order parse_order_here(const Request& recorded);
/// Just the first of those, which an order for Slurm leaves to a node.
void work_out_shares(Order& order);

}  // namespace howbig
