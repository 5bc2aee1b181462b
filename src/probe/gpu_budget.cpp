#include "probe/gpu_budget.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "order/pattern.hpp"
#include "order/units.hpp"

namespace howbig {
namespace {

constexpr double kHarmlessShortfall = 0.02;

// JAX and TensorFlow would otherwise take most of the device at any size.
void forbid_pools(StringMap& environment) {
  for (const auto& [name, value] : {std::pair{"XLA_PYTHON_CLIENT_PREALLOCATE", "false"},
                                    {"TF_FORCE_GPU_ALLOW_GROWTH", "true"}}) {
    if (std::getenv(name) == nullptr) environment.emplace(name, value);
  }
}

// CUDA's own wording is just "out of memory".
bool may_be_of_gpu(const Probe& probe) {
  static const Pattern kOfHost(
      R"((?i)\bcpu|host|heap|cannot allocate memory|bad_alloc|\bmalloc|(^|[ .])(_Array|OutOf)?MemoryError)");
  return probe.limited_by == resource::kProgramLimit && !kOfHost.matches(probe.line);
}

}  // namespace

GpuBudget::GpuBudget(Task& task, Size n, GpuHolds& holds, GpuHabits& habits)
    : holds_(holds),
      habits_(habits),
      devices_(task.gpus.devices),
      budget_(task.limits.gpu_memory),
      is_experiment_(habits.unexplained.erase(n) > 0) {
  for (std::size_t place = 0; place < devices_.size(); ++place) {
    const unsigned device = devices_[place];
    if (is_experiment_ || !habits.places.contains(place)) {
      holds.release(device);
    } else if (const auto why = holds.enforce(device, budget_)) {
      why_sampled_ = fmt::format("GPU {}, as {}", device, *why);
      const Gpu& gpu = gpu_numbered(device);
      const double free = gpu_use(device).value_or(GpuUse()).free_bytes;
      if (free < (1 - kHarmlessShortfall) *
                     std::min(budget_, gpu.bytes - gpu.reserved_bytes.value_or(0))) {
        left_by_others_ = free;
      }
    } else {
      task.gpus.enforced.insert(device);
      if (holds.is_held(device)) held_.push_back(device);
    }
  }
  task.gpus.knows_pids = holds.knows_pids();
  if (is_experiment_ || !why_sampled_.empty()) forbid_pools(task.launch.environment);
}

GpuBudget::~GpuBudget() {
  for (const unsigned device : held_) holds_.rest(device);
}

// Returns a device that the target has used, and was not expected to.
std::optional<unsigned> GpuBudget::learn_places(const std::set<unsigned>& used) {
  std::optional<unsigned> unexpected;
  for (std::size_t place = 0; place < devices_.size(); ++place) {
    if (used.contains(devices_[place]) && habits_.places.insert(place).second) {
      unexpected = devices_[place];
    }
  }
  habits_.has_used_first = habits_.has_used_first || used.contains(devices_.front());
  if (unexpected && !habits_.has_used_first) habits_.places.erase(0);
  return unexpected;
}

// Under enforcement a reading only guides, and the target's own may say more than a pool's size.
void GpuBudget::take_reading(Probe& probe) const {
  const auto reported = probe.metrics.find(resource::kGpuMemory);
  if (const auto bytes =
          reported != probe.metrics.end() ? to_number(to_text(reported->second)) : std::nullopt;
      bytes > 0) {
    probe.gpu_bytes = std::llround(std::min(*bytes, budget_));
    probe.gpu_accounting = GpuSource::reported;
  }
  probe.gpu_bytes = std::min<std::int64_t>(probe.gpu_bytes.value_or(0), std::llround(budget_));
}

void GpuBudget::explain_failure(Probe& probe) {
  if (is_experiment_ &&
      (probe.outcome == Outcome::ok || probe.limited_by == resource::kGpuMemory)) {
    probe.outcome = Outcome::memout;
    probe.limited_by = resource::kGpuMemory;
    probe.rule = Rule::limit;
    probe.line = "it fails with only the budget free";
    probe.completed = false;
  } else if (probe.outcome == Outcome::failed && probe.rule != Rule::launch && !held_.empty()) {
    habits_.unexplained.insert(probe.n);
    probe.interrupt(Rule::gpu,
                    "it failed; a run with the whole GPU will show whether the budget is why");
  }
}

void GpuBudget::judge(Probe& probe, const Measurement& measured) {
  const auto unexpected = learn_places(measured.gpus_used);
  probe.gpu_enforced = !is_experiment_ && why_sampled_.empty() && !unexpected;
  probe.gpu_sampled = why_sampled_;
  if (probe.gpu_enforced) take_reading(probe);
  if (measured.stopped_by == StopCause::crowded_gpu) {
    for (const unsigned device : held_) holds_.release(device);
  }
  if (!probe.counts()) return;
  if (may_be_of_gpu(probe)) probe.limited_by = resource::kGpuMemory;

  if (!std::ranges::all_of(held_, [&](unsigned device) { return holds_.is_held(device); })) {
    probe.interrupt(Rule::gpu, "the process that held the rest of the GPU was ended");
  } else if (left_by_others_ && probe.limited_by == resource::kGpuMemory &&
             probe.rule != Rule::limit) {
    probe.interrupt(
        Rule::crowded,
        fmt::format("it ran out of GPU memory, of which others left "
                    "only {}; wait for them, choose another --gpu, or give a lower --gpu-memory",
                    format_bytes(*left_by_others_)));
  } else if (unexpected && !is_experiment_ && probe.outcome == Outcome::ok) {
    probe.interrupt(
        Rule::gpu,
        fmt::format("it uses GPU {}, to which the budget will apply from now on", *unexpected));
  } else {
    explain_failure(probe);
  }
}

}  // namespace howbig
