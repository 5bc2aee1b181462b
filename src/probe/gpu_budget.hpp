// How one probe is kept to --gpu-memory, and what that makes of its outcome.
#pragma once

#include "probe/gpu_holds.hpp"
#include "record/probe.hpp"
#include "supervisor/protocol.hpp"

namespace howbig {

/// What a search has learnt of its target.
struct GpuHabits {
  /// The devices that it uses, by their places in a seat. CUDA's default is the first.
  std::set<std::size_t> places{0};
  bool has_used_first = false;
  /// These failed within the budget, and did not say why.
  std::set<Size> unexplained{};
};

class GpuBudget {
 public:
  /// Made just before the target starts, with a task that names its seat's devices.
  GpuBudget(Task& task, Size n, GpuHolds& holds, GpuHabits& habits);
  ~GpuBudget();
  GpuBudget(const GpuBudget&) = delete;
  GpuBudget& operator=(const GpuBudget&) = delete;

  /// Of a probe that has been classified.
  void judge(Probe& probe, const Measurement& measured);

 private:
  std::optional<unsigned> learn_places(const std::set<unsigned>& used);
  void take_reading(Probe& probe) const;
  void explain_failure(Probe& probe);

  GpuHolds& holds_;
  GpuHabits& habits_;
  std::vector<unsigned> devices_;
  std::vector<unsigned> held_;
  double budget_;
  bool is_experiment_;  // It has the whole device, to see whether the budget made it fail.
  std::string why_sampled_;
  std::optional<double> left_by_others_;  // If that is less than the budget.
};

}  // namespace howbig
