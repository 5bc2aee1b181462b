#include "slurm/needs.hpp"

#include <algorithm>
#include <cmath>

#include "base/machine.hpp"
#include "slurm/commands.hpp"

namespace howbig {
namespace {

// Beyond the budget: time for --prepare and the cheap probes, and memory for howbig and its guard.
constexpr double kSpareMinutes = 5;
constexpr double kSpareMebibytes = 256;
constexpr double kSpareShare = 1.1;
constexpr double kSecondsToStart = 3;

std::string minutes_for(const Needs& needs, std::optional<double> allowed) {
  const double most = allowed.value_or(HUGE_VAL);
  if (needs.seconds_at_once + kSecondsToStart > most) {
    refuse(
        "a run may take {}, and Slurm allows a job {} here; choose another partition or QOS, or a "
        "lower budget",
        format_duration(needs.seconds_at_once), format_duration(most));
  }
  const double wanted =
      std::ceil(std::round(kSpareShare * needs.seconds.value_or(HUGE_VAL)) / 60 + kSpareMinutes);
  const double minutes = std::min(wanted, std::floor(most / 60));
  return std::isfinite(minutes) ? fmt::format("{:.0f}", minutes) : "false";
}

}  // namespace

Needs needs_of(const Order& order, double runs) {
  const Budget& budget = order.budget;
  const std::optional<double> limit = budget.time ? budget.time : budget.cpu;
  Needs needs{.seconds = limit ? std::optional(*limit * runs) : std::nullopt,
              .seconds_at_once = std::min(budget.time.value_or(0), order.spend.value_or(HUGE_VAL)),
              .bytes = order.limit(resource::kMemory),
              .is_share = budget.memory && budget.memory->is_share,
              .cpus = std::max(order.policy.threads.value_or(1), std::ssize(order.policy.cpus)),
              .is_pinned = !order.policy.cpus.empty(),
              .gpus = std::max(order.policy.gpus.size(), std::size_t{budget.gpu_memory ? 1U : 0U}),
              .workers = order.workers.jobs};
  if (order.spend) needs.seconds = std::min(*order.spend, needs.seconds.value_or(*order.spend));
  if (needs.is_share) needs.bytes = budget.memory->amount * MemorySupply().total();
  return needs;
}

Needs in_turn(const Needs& first, const Needs& second) {
  return {first.seconds && second.seconds ? std::optional(*first.seconds + *second.seconds)
                                          : std::nullopt,
          std::max(first.seconds_at_once, second.seconds_at_once),
          first.bytes && second.bytes ? std::max(first.bytes, second.bytes) : std::nullopt,
          first.is_share || second.is_share,
          std::max(first.cpus, second.cpus),
          first.is_pinned || second.is_pinned,
          std::max(first.gpus, second.gpus),
          std::max(first.workers, second.workers)};
}

double longest_probe(const Order& order, const std::vector<Probe>& probes) {
  constexpr double kGrowth = 4;  // From one probe to the next, where no limit says more.
  double running = 0;
  double preparing = 0;
  for (const Probe& probe : probes) {
    running = std::max(running, probe.seconds.value_or(0));
    preparing = std::max(preparing, probe.prepare_seconds.value_or(0));
  }
  return order.budget.time.value_or(kGrowth * running) + kGrowth * preparing + kSecondsToStart;
}

StringMap slurm_options(const Needs& needs, StringMap chosen, std::optional<double> allowed) {
  const auto is_on = [&](const char* name) {
    return chosen.contains(name) && chosen[name] != "false";
  };
  const auto unless = [&](std::initializer_list<const char*> rivals, const char* name,
                          const std::string& value) {
    if (std::ranges::none_of(rivals, is_on)) chosen.emplace(name, value);
  };
  unless({"oversubscribe"}, "exclusive", "true");
  unless({"cpus-per-gpu"}, "cpus-per-task", std::to_string(needs.cpus));
  if (!chosen.contains("time")) chosen["time"] = minutes_for(needs, allowed);
  // A whole node comes with only the site's default of memory, unless 0 asks for all of it.
  if (needs.bytes && !needs.is_share) {
    const double mebibytes = std::ceil(kSpareShare * *needs.bytes / (1 << 20) + kSpareMebibytes);
    unless({"mem-per-cpu", "mem-per-gpu"}, "mem", fmt::format("{:.0f}M", mebibytes));
  } else if (needs.is_share || is_on("exclusive")) {
    unless({"mem-per-cpu", "mem-per-gpu"}, "mem", "0");
  }
  if (needs.gpus > 0) {
    unless({"gpus", "gpus-per-node", "gpus-per-socket", "gpus-per-task"}, "gres",
           fmt::format("gpu:{}", needs.gpus));
  }
  return chosen;
}

StringMap options_in_environment() {
  static const StringMap kOptions{{"ACCOUNT", "account"},
                                  {"CLUSTERS", "clusters"},
                                  {"CONSTRAINT", "constraint"},
                                  {"GPUS", "gpus"},
                                  {"GPUS_PER_NODE", "gpus-per-node"},
                                  {"GRES", "gres"},
                                  {"PARTITION", "partition"},
                                  {"QOS", "qos"},
                                  {"RESERVATION", "reservation"},
                                  {"TIMELIMIT", "time"}};
  StringMap options;
  for (const auto& [name, option] : kOptions) {
    for (const char* family : {"SBATCH_", "SALLOC_", "SLURM_"}) {
      // Within a job, these describe that job.
      if (is_in_slurm_job() && std::string_view(family) == "SLURM_") continue;
      if (const auto value = slurm_variable(family + name)) options.emplace(option, *value);
    }
  }
  return options;
}

Strings as_arguments(const StringMap& options) {
  Strings arguments;
  for (const auto& [name, value] : options) {
    if (value != "false") {
      arguments.push_back(value == "true" ? "--" + name : fmt::format("--{}={}", name, value));
    }
  }
  return arguments;
}

}  // namespace howbig
