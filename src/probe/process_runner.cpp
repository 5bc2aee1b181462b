#include "probe/process_runner.hpp"

#include <unistd.h>

#include <list>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "probe/live_probe.hpp"

namespace howbig {
namespace {

// Slurm signals the target and howbig at nearly the same moment. A target that answers by exiting
// cleanly must not be taken for a pass, so our own signal is given this long to arrive.
constexpr double kSlurmGrace = 0.1;

class ProcessRunner final : public Runner {
 public:
  explicit ProcessRunner(ProbeSite site) : site_(std::move(site)) {}

  ~ProcessRunner() override {
    probes_.clear();
    if (site_.placement.node.empty()) {
      ::rmdir(site_.scratch().c_str());  // Else others may be using it.
    }
  }

  void start(const Assignment& assignment) override {
    if (disk_nearly_full(site_.folder)) {
      refuse("the disk that holds {} is nearly full; make room, then resume",
             site_.folder.string());
    }
    if (assignment.watch_writes && !site_.writes) site_.writes.emplace(site_.order);
    note_company();
    probes_.emplace_back(site_, free_seat(), assignment);
  }

  Probe wait_any(const Listener& listener) override {
    if (probes_.empty()) throw std::logic_error("there is no probe to wait for");
    for (;;) {
      if (const auto signal = stop_request()) {
        for (LiveProbe& probe : probes_) probe.cancel("howbig received " + signal_name(*signal));
      }
      note_company();
      const auto first = std::ranges::min_element(probes_, {}, &LiveProbe::ended_at);
      const double until_due = first->ended_at() + grace_ - now();
      if (until_due <= 0) {
        Probe probe = first->result();
        probes_.erase(first);
        return probe;
      }
      std::vector<pollfd> events{{site_.launcher->signals.descriptor(), POLLIN, 0}};
      for (const LiveProbe& probe : probes_) probe.add_events(events);
      wait_for(events, std::min(until_due, Outlets::kHeartbeat));
      for (LiveProbe& probe : probes_) attend(probe, listener);
    }
  }

  void cancel(int index) override {
    for (LiveProbe& probe : probes_) {
      if (probe.index() == index) probe.cancel("it was cancelled");
    }
  }

  std::optional<int> stop_request() override { return site_.launcher->signals.stop(); }

 private:
  std::size_t free_seat() const {
    const auto users = [&](std::size_t seat) {
      return std::ranges::count(probes_, seat, &LiveProbe::seat);
    };
    std::size_t best = 0;
    for (std::size_t seat = 1; seat < site_.placement.seats.size(); ++seat) {
      if (users(seat) < users(best)) best = seat;
    }
    return best;
  }

  void note_company() {
    if (site_.writes) {
      const auto files = site_.writes->take();
      for (LiveProbe& probe : probes_) probe.add_written(files);
    }
    const double since = std::exchange(counted_at_, now());
    if (probes_.size() < 2) return;
    for (LiveProbe& probe : probes_) probe.add_company(counted_at_ - since);
  }

  void attend(LiveProbe& probe, const Listener& listener) {
    try {
      probe.attend(listener);
    } catch (...) {  // Such as a target that cannot start after its --prepare. It would never end.
      probes_.remove_if([&](const LiveProbe& other) { return &other == &probe; });
      throw;
    }
  }

  ProbeSite site_;
  std::list<LiveProbe> probes_;
  double counted_at_ = 0;
  double grace_ = std::getenv("SLURM_JOB_ID") != nullptr ? kSlurmGrace : 0;
};

}  // namespace

std::unique_ptr<Runner> make_process_runner(Order order, Placement placement, fs::path folder,
                                            std::shared_ptr<Launcher> launcher) {
  return std::make_unique<ProcessRunner>(
      ProbeSite{std::move(order), std::move(placement), std::move(folder), std::move(launcher)});
}

}  // namespace howbig
