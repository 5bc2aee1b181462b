// One probe from its start to its end: --prepare, if there is one, and then the target.
#pragma once

#include "base/folders.hpp"
#include "probe/disk_watch.hpp"
#include "probe/file_watch.hpp"
#include "probe/tasks.hpp"

namespace howbig {

class LiveProbe {
 public:
  /// Starts it. Throws UserError if no probe could start, as may attend().
  LiveProbe(ProbeSite& site, std::size_t seat, const Assignment& assignment);

  int index() const { return probe_.index; }
  std::size_t seat() const { return seat_; }
  /// Other probes have been running for so many more of its seconds.
  void add_company(double seconds) { company_ += seconds; }
  /// These have been written meanwhile, by anyone.
  void add_written(const std::set<std::string>& files);
  void add_events(std::vector<pollfd>& events) const { supervisor_->add_events(events); }
  /// Acts on what has happened, without waiting for more.
  void attend(const Runner::Listener& listener);
  /// Its result is an interruption, even if it has just ended.
  void cancel(std::string why);

  /// Infinite until it has.
  double ended_at() const { return ended_at_; }
  Probe result() const;

 private:
  void start_preparation();
  void finish_preparation(Measurement measured);
  void start_target();
  void fork_target(Task& task);
  void finish_target(Measurement measured);
  void end(const Measurement& measured);

  ProbeSite& site_;
  std::size_t seat_;
  Probe probe_;
  OwnedFolder scratch_;    // {dir}
  OwnedFolder temporary_;  // TMPDIR, which the supervisor makes.
  Bindings bindings_ = site_.order.bind(probe_.subject(), scratch_.path());
  Task common_ = common_task(site_, site_.placement.seats[seat_], bindings_, temporary_.path());
  DiskWatch disks_{disks_of(common_, site_)};
  FileWatch files_{site_.order, bindings_};
  std::optional<std::set<std::string>> written_;
  double company_ = 0;

  bool preparing_ = site_.order.prepare.has_value();
  std::optional<GpuBudget> gpu_;
  std::optional<ImportCost> imports_;  // If the target was forked.
  std::optional<Output> output_;       // Of what runs now.
  std::optional<std::string> cancellation_;
  double ended_at_ = HUGE_VAL;
  // Last, so that the processes go before their folders.
  SupervisorPool::Lease keeper_of_temporary_;  // That of --prepare, if the target has another.
  SupervisorPool::Lease supervisor_ = site_.launcher->supervisors.borrow();
};

}  // namespace howbig
