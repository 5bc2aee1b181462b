#include "environment/devices.hpp"

#include <algorithm>
#include <cmath>

#include "base/machine.hpp"
#include "base/spawn.hpp"
#include "order/secrets.hpp"
#include "order/units.hpp"

namespace howbig {
namespace {

const Gpu* gpu_named(std::string_view name) {
  const auto& gpus = installed_gpus();
  const auto position = to_integer(name);
  if (position >= 0 && position < std::ssize(gpus)) {
    return &gpus[static_cast<std::size_t>(*position)];
  }
  const auto found = std::ranges::find_if(
      gpus, [&](const Gpu& gpu) { return name.starts_with("GPU-") && gpu.uuid.starts_with(name); });
  return found != gpus.end() ? &*found : nullptr;
}

// A scheduler hands out GPUs through the variable, and the user's numbers then count within those.
std::optional<Strings> granted_gpus(const Policy& policy) {
  const auto own = policy.environment.find(kVisibleGpus);
  const char* list =
      own != policy.environment.end() ? own->second.c_str() : std::getenv(kVisibleGpus);
  if (list == nullptr) return {};
  const auto names = split(list, ", ");
  return Strings(names.begin(), names.end());
}

void claim_gpus(const Policy& policy, Devices& devices) {
  if (installed_gpus().empty()) {
    refuse(
        "no NVIDIA GPU is visible here (through libnvidia-ml.so.1); drop the GPU options, or "
        "run where nvidia-smi works, with a howbig that is not statically linked");
  }
  const auto granted = granted_gpus(policy);
  if (granted && granted->empty()) {
    refuse("{} is empty, which grants no GPU; ask your scheduler for one, or unset the variable",
           kVisibleGpus);
  }
  Strings names = policy.gpus.empty() ? granted.value_or(Strings()) : policy.gpus;
  for (std::string& name : names) {
    const std::string asked = name;
    if (const auto position = to_integer(name); position && granted && !policy.gpus.empty()) {
      name = *position >= 0 && *position < std::ssize(*granted)
                 ? (*granted)[static_cast<std::size_t>(*position)]
                 : "";
    }
    const Gpu* gpu = gpu_named(name);
    if (gpu == nullptr) {
      refuse("there is no GPU {} here; the {} available are numbered from 0", asked,
             granted ? granted->size() : installed_gpus().size());
    }
    devices.gpus.push_back(*gpu);
  }
  if (names.empty()) {
    devices.gpus = installed_gpus();
    return;
  }
  devices.environment[kGpusInBusOrder.first] = kGpusInBusOrder.second;
  devices.environment[kVisibleGpus] = join(names, ",");
}

}  // namespace

Devices claim_devices(const Policy& policy, bool needs_gpu) {
  const std::vector<int> allowed = allowed_cpus();
  if (!std::ranges::includes(allowed, policy.cpus)) {
    refuse_option("affinity", "{} is asked for, and only CPUs {} are available here",
                  format_cpu_list(policy.cpus), format_cpu_list(allowed));
  }
  Devices devices{{}, policy.environment};
  if (needs_gpu || !policy.gpus.empty()) claim_gpus(policy, devices);
  return devices;
}

Order parse_order_here(const Request& recorded) {
  const Request request = reveal(recorded);
  if (const auto mark = mark_left(request)) {
    refuse("the record holds {} in place of a secret; {}", *mark,
           mark == kLostSecret ? "give the whole howbig run command again, with --resume or --from"
                               : "export that variable, and try again");
  }
  Order order = parse_order(request);
  if (!order.workers.slurm) work_out_shares(order);
  return order;
}

void work_out_shares(Order& order) {
  if (const auto& memory = order.budget.memory; memory && memory->is_share) {
    order.problem.budget[resource::kMemory] = std::floor(memory->amount * MemorySupply().total());
  }
  if (const auto& memory = order.budget.gpu_memory; memory && memory->is_share) {
    const double least =
        std::ranges::min(claim_devices(order.policy, true).gpus, {}, &Gpu::bytes).bytes;
    if (least == 0) {
      refuse_option("gpu-memory",
                    "an integrated GPU has no memory of its own to take a share of; give an amount "
                    "such as 8GiB");
    }
    order.problem.budget[resource::kGpuMemory] = std::floor(memory->amount * least);
  }
}

}  // namespace howbig
