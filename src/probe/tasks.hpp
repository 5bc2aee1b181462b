// Turns an order into what a supervisor is asked to do.
#pragma once

#include "probe/classify.hpp"
#include "probe/gpu_budget.hpp"
#include "probe/preloader.hpp"
#include "probe/process_runner.hpp"
#include "probe/remains.hpp"
#include "probe/write_watch.hpp"

namespace howbig {

/// What the probes of one order share.
struct ProbeSite {
  Order order;
  Placement placement;
  fs::path folder;  ///< The record's.
  std::shared_ptr<Launcher> launcher;
  Remains remains{folder, placement.node};
  /// For each seat, since one pause may stop several probes.
  std::vector<StoppingHabit> habits{placement.seats.size()};
  std::set<Size> inferred_overruns{};  ///< A second one at a size is believed.
  GpuHabits gpu_habits{};
  std::unique_ptr<Preloader> preloader{};  ///< From the first target on.
  std::optional<WriteWatch> writes{};      ///< From the first probe that is to be watched.

  fs::path scratch() const { return folder / "scratch"; }
};

/// What a probe's --prepare and its target have in common.
Task common_task(const ProbeSite& site, const Seat& seat, const Bindings& bindings,
                 const fs::path& temporary);
Task preparation_task(Task common, const ProbeSite& site, const Bindings& bindings);
Task target_task(Task common, const ProbeSite& site, const Seat& seat, const Bindings& bindings);

/// A folder on each disk that the task may write to.
std::vector<fs::path> disks_of(const Task& task, const ProbeSite& site);

}  // namespace howbig
