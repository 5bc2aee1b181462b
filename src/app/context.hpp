// What a front end gives to each use case that runs probes.
#pragma once

#include <cmath>
#include <functional>
#include <memory>

#include "probe/process_runner.hpp"
#include "record/record.hpp"

namespace howbig {

/// Is told what happens, to show it.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void opened(const Record& /*record*/) {}
  /// The record has it as the latest that was started.
  virtual void starting(const Record& /*record*/, const Errand& /*errand*/) {}
  virtual void progressed(const Progress& /*progress*/) {}
  virtual void finished(const Record& /*record*/) {}
  virtual void noted(const std::string& /*text*/) {}
  virtual void warned(const std::string& /*text*/) {}
};

using RunnerMaker =
    std::function<std::unique_ptr<Runner>(const Order&, Placement, const fs::path& record)>;

/// Real processes on this machine. Runners that live at the same time share one launcher.
inline RunnerMaker local_runners() {
  return [shared = std::weak_ptr<Launcher>()](const Order& order, Placement placement,
                                              const fs::path& record) mutable {
    auto launcher = shared.lock();
    if (!launcher) shared = launcher = std::make_shared<Launcher>();
    return make_process_runner(order, std::move(placement), record, std::move(launcher));
  };
}

/// How long this process may go on, as in a Slurm job.
struct Term {
  double ends_at = HUGE_VAL;  ///< By now().
  bool was_used = false;      ///< A probe has counted, so the next term would get further.
  bool ran_out = false;
};

struct Context {
  Observer& observer;
  RunnerMaker make_runner = local_runners();
  Term term{};
};

}  // namespace howbig
